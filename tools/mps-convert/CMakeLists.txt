add_executable(mps-convert)
target_link_libraries(mps-convert PUBLIC MPSUpstream MPSTools)

mps_add_room(mps-convert
  USES dialect/Support dialect/Model lowering/Driver tools/Common
  SOURCES
    ConvertCommand.cpp
    Main.cpp)
