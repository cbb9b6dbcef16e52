target_sources(MPSLowering PRIVATE
  CompiledModel.cpp
  ExportProgram.cpp
  JitEngine.cpp
  JitFunction.cpp
  KernelLibrary.cpp
  Segments.cpp
  StagedRunner.cpp)
