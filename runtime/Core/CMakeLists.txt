mps_add_room(MPSRuntime
  USES kernels/Base kernels/Primitive kernels/Registry runtime/Io
  SOURCES
    CpuFeatures.cpp
    Executable.cpp
    HalfRoutines.cpp
    Preparation.cpp
    Steering.cpp
    Workspace.cpp)
