add_library(MPSRuntime STATIC
  Buffer.cpp
  CpuFeatures.cpp
  Executable.cpp
  HalfRoutines.cpp
  Preparation.cpp
  Steering.cpp
  Tensor.cpp
  Workspace.cpp)
target_link_libraries(MPSRuntime PUBLIC MPSKernels)
target_compile_options(MPSRuntime PRIVATE "SHELL:${OpenMP_CXX_FLAGS}")
