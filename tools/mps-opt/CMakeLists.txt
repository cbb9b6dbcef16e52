add_executable(mps-opt Main.cpp MigrationPass.cpp)
mps_use_mlir(mps-opt)
target_link_libraries(mps-opt PRIVATE MPSTools)
