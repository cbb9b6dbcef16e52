# Settings that every target shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# In the build tree, and once installed.
set(MPS_LINK_KIT_DIR lib/mps-cpu/${CMAKE_SYSTEM_PROCESSOR})

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include_directories(${PROJECT_SOURCE_DIR})
# Generated code is not ours to warn about.
include_directories(SYSTEM ${PROJECT_BINARY_DIR})

# Contracting a * b + c would make results depend on the compiler's choices.
add_compile_options(-Wall -Wextra -Wno-unused-parameter
                    -Wno-missing-field-initializers -ffp-contract=off)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_link_options(-fuse-ld=lld)
  # Without this, ccache misses on every user of the precompiled header.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()

if(MPS_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  # Assertions see what ASan cannot, such as an index into MLIR's own storage.
  add_compile_options(${sanitizers} -O1 -gline-tables-only -UNDEBUG
                      -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()

find_program(MPS_CCACHE ccache)
if(MPS_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
      ${MPS_CCACHE})
endif()

# mps_export_only(TARGET PATTERN) hides a shared library's other symbols.
function(mps_export_only target pattern)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.exports)
  file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${pattern}; local: *; };\n")
  target_link_options(${target} PRIVATE LINKER:--version-script=${script})
endfunction()
