add_executable(mps-run)
mps_use_mlir(mps-run)
target_link_libraries(mps-run PRIVATE MPSTools)

target_sources(mps-run PRIVATE
  Cases.cpp
  CompiledEngine.cpp
  Inspection.cpp
  JUnit.cpp
  Main.cpp
  RunCommand.cpp)
