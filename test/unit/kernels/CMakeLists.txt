mps_add_unit_test(MPSKernelTests
  SOURCES BandsTest.cpp CodesTest.cpp ControlGroupsTest.cpp ConvolutionTest.cpp
          Harness.cpp MatmulTest.cpp SoftmaxTest.cpp ThreadsTest.cpp
  LIBRARIES MPSKernels)

# Without AVX-512, oneDNN takes other routes.
add_test(NAME MPSKernelTests.avx2 COMMAND MPSKernelTests)
set_tests_properties(MPSKernelTests.avx2 PROPERTIES
                     ENVIRONMENT DNNL_MAX_CPU_ISA=AVX2)

# At the benchmark's sizes, which sanitizers or an emulator would make slow.
if(NOT MPS_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  mps_add_unit_test(MPSShareTests
    SOURCES SharesTest.cpp ${PROJECT_SOURCE_DIR}/bench/Cases.cpp
    LIBRARIES MPSKernels)
endif()
