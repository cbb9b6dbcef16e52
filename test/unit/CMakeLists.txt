find_package(GTest REQUIRED CONFIG)
include(GoogleTest)
add_custom_target(unit-tests)

# mps_add_unit_test(NAME SOURCES ... LIBRARIES ...) builds a GoogleTest program.
# It gets the precompiled header if one of the libraries uses MLIR.
function(mps_add_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock
                        GTest::gtest_main)
  add_dependencies(unit-tests ${name})
  # build/bin is for the tools alone.
  set_target_properties(${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

  set(uses_mlir OFF)
  foreach(library IN LISTS arg_LIBRARIES)
    if(TARGET ${library})
      get_target_property(links ${library} INTERFACE_LINK_LIBRARIES)
      if(MPSUpstream IN_LIST links)
        set(uses_mlir ON)
      endif()
    endif()
  endforeach()
  if(uses_mlir)
    mps_use_mlir(${name})
  else()
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()

  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       NO_PRETTY_VALUES)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
if(NOT MPS_BUILD_COMPILER)
  list(FILTER lists INCLUDE REGEX "/kernels/CMakeLists.txt$")
endif()
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
