target_sources(MPSLowering PRIVATE
  CompiledModel.cpp
  ExportProgram.cpp
  JitEngine.cpp
  KernelLibrary.cpp)
