mps_add_unit_test(MPSRuntimeTests
  SOURCES AllocationTest.cpp ArenaLayoutTest.cpp HalfRoutinesTest.cpp SharingTest.cpp WalkerTest.cpp
  LIBRARIES MPSLowering)
