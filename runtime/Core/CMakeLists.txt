mps_add_room(MPSRuntime
  USES kernels/Base kernels/Primitive kernels/Registry runtime/Io
  SOURCES
    ArenaLayout.cpp
    Binder.cpp
    CpuFeatures.cpp
    Executable.cpp
    Flow.cpp
    GrowingVector.cpp
    HalfRoutines.cpp
    Preparation.cpp
    SizeRules.cpp
    Walker.cpp
    Workspace.cpp)
