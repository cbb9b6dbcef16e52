mps_add_room(MPSRuntime
  USES kernels/Base kernels/Primitive kernels/Registry
  SOURCES
    Buffer.cpp
    CpuFeatures.cpp
    Executable.cpp
    HalfRoutines.cpp
    Preparation.cpp
    Steering.cpp
    Tensor.cpp
    Workspace.cpp)
