mps_add_room(MPSKernels
  SOURCES
    Allocation.cpp
    ControlGroups.cpp
    ElementType.cpp
    InstructionSet.cpp
    PrivateMemory.cpp
    Threads.cpp)
