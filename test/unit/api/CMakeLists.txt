mps_add_unit_test(MPSApiTests SOURCES ApiTest.cpp LIBRARIES mps_runtime)
add_dependencies(MPSApiTests mps_compiler)
target_compile_definitions(MPSApiTests PRIVATE MPS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
