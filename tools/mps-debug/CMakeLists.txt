add_executable(mps-debug Main.cpp)
mps_use_mlir(mps-debug)
target_link_libraries(mps-debug PRIVATE MPSDebug)
