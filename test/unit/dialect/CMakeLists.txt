mps_add_unit_test(MPSModelTests
  SOURCES BytecodeTest.cpp CompatibilityTest.cpp ElementTypesTest.cpp
          ExtentTest.cpp
          LoadedGraph.cpp LocationTest.cpp ScanTest.cpp TextTest.cpp
  LIBRARIES MPSDialect)
target_compile_definitions(MPSModelTests PRIVATE
                           MPS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
