add_executable(mps-compile)
mps_use_mlir(mps-compile)
target_link_libraries(mps-compile PRIVATE MPSTools)
add_dependencies(mps-compile MPSStandalone)

target_sources(mps-compile PRIVATE
  CompileCommand.cpp
  Main.cpp)
