add_executable(mps-run)
target_link_libraries(mps-run PUBLIC MPSUpstream MPSTools)

mps_add_room(mps-run
  USES kernels/Base runtime/Io runtime/Api dialect/Support dialect/IR
       lowering/Driver tools/Common
  SOURCES
    CompiledEngine.cpp
    Inspection.cpp
    Main.cpp
    RunCommand.cpp)
