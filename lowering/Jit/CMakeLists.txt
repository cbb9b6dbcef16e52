mps_add_room(MPSLowering
  USES runtime/Io runtime/Core dialect/Support dialect/IR dialect/Model
       lowering/Driver
  SOURCES
    DeferredRunner.cpp
    DiskCache.cpp
    JitContext.cpp
    JitEngine.cpp
    JitFunction.cpp
    KernelLoader.cpp
    SharingKeys.cpp
    Specialization.cpp
    StagedRunner.cpp)
