add_executable(mps-run Main.cpp)
mps_use_mlir(mps-run)
target_link_libraries(mps-run PRIVATE MPSTools MPSLowering)
