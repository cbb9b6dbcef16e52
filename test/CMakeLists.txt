if(MPS_SANITIZE)
  add_library(MPSSanitizerOptions OBJECT SanitizerOptions.cpp)
  link_libraries(MPSSanitizerOptions)
  if(MPS_BUILD_COMPILER)
    target_link_libraries(mps-run PRIVATE MPSSanitizerOptions)
    target_link_libraries(mps-opt PRIVATE MPSSanitizerOptions)
  endif()
endif()

add_subdirectory(unit)
if(NOT MPS_BUILD_COMPILER)
  return()
endif()

add_subdirectory(fuzz)
if(MPS_SANITIZE)
  return()
endif()

find_program(MPS_LIT lit REQUIRED HINTS ${LLVM_TOOLS_BINARY_DIR})
configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${MPS_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}/lit)

set(MPS_TEST_PYTHON python3 CACHE STRING
    "A Python that has the packages of requirements-dev.txt")
if(MPS_BUILD_PYTHON)
  set(python_suites aot api compatibility coreml debug stablehlo)
endif()
get_property(uses GLOBAL PROPERTY MPS_ROOM_USES)
file(CONFIGURE OUTPUT rooms.txt CONTENT "${uses}")
foreach(suite IN ITEMS cli docs importers models ops rooms ${python_suites})
  add_test(NAME pytest.${suite}
           COMMAND ${MPS_TEST_PYTHON} -m pytest test/${suite}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(pytest.${suite} PROPERTIES
    ENVIRONMENT MPS_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in "
    TIMEOUT 7200)
endforeach()
