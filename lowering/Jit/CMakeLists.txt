mps_add_room(MPSLowering
  USES runtime/Io runtime/Core dialect/Support dialect/IR dialect/Model
       lowering/Driver
  SOURCES
    DiskCache.cpp
    JitContext.cpp
    JitEngine.cpp
    JitFunction.cpp
    KernelLoader.cpp
    Runners.cpp
    SharingKeys.cpp
    Specialization.cpp)
