# MLIR and LLVM, and the helpers for targets that use them.

find_package(MLIR 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
find_program(MPS_TABLEGEN mlir-tblgen REQUIRED
             HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)

add_library(MPSUpstream INTERFACE)
target_include_directories(MPSUpstream SYSTEM INTERFACE
                           ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
if(CMAKE_CROSSCOMPILING)
  # The headers and mlir-tblgen of this machine serve any architecture.
  foreach(name IN ITEMS MLIR LLVM)
    find_library(MPS_${name}_LIBRARY lib${name}.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}
                 REQUIRED HINTS ${LLVM_LIBRARY_DIR})
    target_link_libraries(MPSUpstream INTERFACE ${MPS_${name}_LIBRARY})
  endforeach()
elseif(MPS_SELF_CONTAINED)
  # Debian's targets for these archives would bring the shared LLVM in. lld
  # takes the members that are used, in any order.
  file(GLOB archives ${LLVM_LIBRARY_DIR}/libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  target_link_libraries(MPSUpstream INTERFACE ${archives})
else()
  target_link_libraries(MPSUpstream INTERFACE MLIR LLVM)
endif()
# Compile time is spent inside MLIR and LLVM, so optimising our glue harder
# would only slow the build.
target_compile_options(MPSUpstream INTERFACE $<$<CONFIG:Release>:-O1>)
if(MPS_SANITIZE)
  # UBSan's checks of each pointer in MLIR's templates would double the build's
  # time, and ASan makes most of them too.
  target_compile_options(MPSUpstream INTERFACE -fsanitize-address-outline-instrumentation
                         -fno-sanitize=alignment,null,object-size,pointer-overflow)
endif()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(MPSPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(MPSPrecompiled PRIVATE MPSUpstream)
target_precompile_headers(MPSPrecompiled PRIVATE
                          ${PROJECT_SOURCE_DIR}/cmake/Precompiled.h)

# Gives a target MLIR, LLVM and the precompiled header.
function(mps_use_mlir target)
  target_link_libraries(${target} PUBLIC MPSUpstream)
  target_precompile_headers(${target} REUSE_FROM MPSPrecompiled)
  # The header is compiled as PIC, and Clang refuses it in PIE code.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${target} PRIVATE -fPIC)
endfunction()

# mps_tablegen(TARGET INPUT OUTPUT FLAGS...) generates OUTPUT beside INPUT's
# place in the build tree. An unchanged output is not rewritten, so editing one
# op family rebuilds that family alone.
function(mps_tablegen target input output)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${output})
  set(input ${CMAKE_CURRENT_SOURCE_DIR}/${input})
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  cmake_path(GET output PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${MPS_TABLEGEN} ${ARGN} ${includes} -I${PROJECT_SOURCE_DIR}
            ${input} --write-if-changed -o ${output} -d ${output}.d
    DEPENDS ${input}
    DEPFILE ${output}.d
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# Sets VARIABLE to the op families that Families.def lists under MACRO.
function(mps_list_families variable macro)
  set(list ${PROJECT_SOURCE_DIR}/dialect/IR/Families.def)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
  file(STRINGS ${list} families REGEX "^MPS_FAMILY")
  list(FILTER families INCLUDE REGEX "${macro}")
  list(TRANSFORM families REPLACE "^MPS_FAMILY\\(([A-Za-z]+)\\).*" "\\1")
  set(${variable} ${families} PARENT_SCOPE)
endfunction()
