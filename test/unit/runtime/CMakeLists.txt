mps_add_unit_test(MPSRuntimeTests
  SOURCES HalfRoutinesTest.cpp SharingTest.cpp
  LIBRARIES MPSLowering)
