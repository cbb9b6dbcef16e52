# A room is a folder such as kernels/Base, with the folders inside it.
# docs/compiler.md has the map.

# mps_declare_uses(ROOM...) names the rooms that the calling one may include,
# and test/rooms checks that it includes no other. They must be declared
# already, so no circle can form.
function(mps_declare_uses)
  file(RELATIVE_PATH room ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  get_property(declared GLOBAL PROPERTY MPS_ROOMS)
  foreach(used IN LISTS ARGN)
    if(NOT used IN_LIST declared)
      message(FATAL_ERROR "${room} cannot use ${used}, which is not a room below it")
    endif()
  endforeach()
  set_property(GLOBAL APPEND PROPERTY MPS_ROOMS ${room})
  list(JOIN ARGN " " uses)
  set_property(GLOBAL APPEND_STRING PROPERTY MPS_ROOM_USES "${room} ${uses}\n")
endfunction()

# mps_add_room(TARGET USES ROOM... SOURCES FILE...) compiles the calling room as
# a target named like kernels.Base, whose objects go into TARGET.
function(mps_add_room target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;SOURCES")
  mps_declare_uses(${arg_USES})
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REPLACE / . name ${name})
  add_library(${name} OBJECT ${arg_SOURCES})
  # This orders the room after the headers that the others generate.
  list(TRANSFORM arg_USES REPLACE / .)
  target_link_libraries(${name} PRIVATE ${arg_USES})

  get_target_property(links ${target} LINK_LIBRARIES)
  if(MPSUpstream IN_LIST links)
    mps_use_mlir(${name})
  endif()
  target_link_libraries(${target} PRIVATE ${name})
endfunction()
