target_sources(MPSLowering PRIVATE
  Compiler.cpp
  DeferredRunner.cpp
  DiskCache.cpp
  ExportProgram.cpp
  Fingerprint.cpp
  HeldWeights.cpp
  JitContext.cpp
  JitEngine.cpp
  JitFunction.cpp
  KernelCompiler.cpp
  KernelLoader.cpp
  Segments.cpp
  SharingKeys.cpp
  Specialization.cpp
  StagedRunner.cpp
  StepLabels.cpp
  Target.cpp)
