find_package(benchmark REQUIRED CONFIG)

add_executable(mps-bench Cases.cpp Graphs.cpp Limits.cpp Main.cpp Primitives.cpp)
mps_use_mlir(mps-bench)
target_link_libraries(mps-bench PRIVATE MPSLowering benchmark::benchmark)
set_target_properties(mps-bench PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
