target_sources(MPSLowering PRIVATE
  Arguments.cpp
  Compiler.cpp
  ExportProgram.cpp
  Fingerprint.cpp
  HeldWeights.cpp
  KernelCompiler.cpp
  Pipelines.cpp
  Profile.cpp
  Segments.cpp
  StepLabels.cpp
  Target.cpp
  VerifyStage.cpp)
