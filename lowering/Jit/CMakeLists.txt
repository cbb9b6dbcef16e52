target_sources(MPSLowering PRIVATE
  DeferredRunner.cpp
  DiskCache.cpp
  JitContext.cpp
  JitEngine.cpp
  JitFunction.cpp
  KernelLoader.cpp
  SharingKeys.cpp
  Specialization.cpp
  StagedRunner.cpp)
