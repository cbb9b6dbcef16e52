add_executable(mps-opt)
mps_use_mlir(mps-opt)
target_link_libraries(mps-opt PRIVATE MPSTools)

target_sources(mps-opt PRIVATE
  Main.cpp
  MigrationPass.cpp)
