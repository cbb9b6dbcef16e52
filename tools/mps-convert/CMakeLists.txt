add_executable(mps-convert)
mps_use_mlir(mps-convert)
target_link_libraries(mps-convert PRIVATE MPSTools)

target_sources(mps-convert PRIVATE
  ConvertCommand.cpp
  Main.cpp)
