target_sources(MPSKernels PRIVATE
  Allocation.cpp
  ControlGroups.cpp
  ElementType.cpp
  InstructionSet.cpp
  PrivateMemory.cpp
  Threads.cpp)
