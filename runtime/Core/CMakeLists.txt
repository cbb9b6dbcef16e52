target_sources(MPSRuntime PRIVATE
  Buffer.cpp
  CpuFeatures.cpp
  Executable.cpp
  HalfRoutines.cpp
  Preparation.cpp
  Steering.cpp
  Tensor.cpp
  Workspace.cpp)
