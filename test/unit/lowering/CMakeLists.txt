mps_add_unit_test(lowering-test
  SOURCES ArenaLayoutTest.cpp IndexSpaceTest.cpp JitEngineTest.cpp
  LIBRARIES MPSLowering)
