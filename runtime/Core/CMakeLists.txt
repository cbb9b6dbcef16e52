mps_add_room(MPSRuntime
  USES kernels/Base kernels/Primitive kernels/Registry runtime/Io
  SOURCES
    CpuFeatures.cpp
    Executable.cpp
    Flow.cpp
    GrowingVector.cpp
    HalfRoutines.cpp
    Preparation.cpp
    Walker.cpp
    Workspace.cpp)
