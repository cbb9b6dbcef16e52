mps_add_unit_test(MPSKernelTests
  SOURCES ThreadsTest.cpp
  LIBRARIES MPSKernels)
