mps_add_unit_test(MPSToolTests
  SOURCES ComparisonTest.cpp ExecutionTest.cpp LiteralTest.cpp
  LIBRARIES MPSTools)
