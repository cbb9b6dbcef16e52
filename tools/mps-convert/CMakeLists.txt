add_executable(mps-convert Main.cpp)
mps_use_mlir(mps-convert)
target_link_libraries(mps-convert PRIVATE MPSTools)
