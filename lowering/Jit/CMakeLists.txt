mps_add_room(MPSLowering
  USES runtime/Io runtime/Core dialect/Support dialect/IR dialect/Model
       lowering/Driver
  SOURCES
    ArgumentFamily.cpp
    DiskCache.cpp
    JitContext.cpp
    JitEngine.cpp
    JitFunction.cpp
    KernelLoader.cpp
    Runners.cpp
    Specialization.cpp)
