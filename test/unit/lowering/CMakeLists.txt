mps_add_unit_test(lowering-test
  SOURCES IndexSpaceTest.cpp JitEngineTest.cpp
  LIBRARIES MPSLowering)
