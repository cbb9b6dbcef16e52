add_executable(mps-compile Main.cpp)
mps_use_mlir(mps-compile)
target_link_libraries(mps-compile PRIVATE MPSTools)
add_dependencies(mps-compile MPSStandalone)
