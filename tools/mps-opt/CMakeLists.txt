add_executable(mps-opt)
target_link_libraries(mps-opt PUBLIC MPSUpstream MPSTools)

mps_add_room(mps-opt
  USES kernels/Base dialect/Support dialect/IR dialect/Formats lowering/Driver
       tools/Common
  SOURCES
    Main.cpp
    MigrationPass.cpp)
