add_executable(mps-compile)
target_link_libraries(mps-compile PUBLIC MPSUpstream MPSTools)
add_dependencies(mps-compile MPSStandalone)

mps_add_room(mps-compile
  USES runtime/Io runtime/Api runtime/Aot dialect/Support dialect/IR
       dialect/Model lowering/Driver lowering/Aot tools/Common
  SOURCES
    CompileCommand.cpp
    Main.cpp)
