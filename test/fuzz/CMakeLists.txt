# Every build compiles the fuzzers, so that they cannot rot.
add_library(MPSFuzzing STATIC Harness.cpp Mutators.cpp)
mps_use_mlir(MPSFuzzing)
target_link_libraries(MPSFuzzing PUBLIC MPSDialect)
add_custom_target(fuzzers)

foreach(name IN ITEMS Bytecode CoreML Onnx Tensors Text)
  string(TOLOWER fuzz-${name} target)
  if(MPS_SANITIZE)
    add_executable(${target} ${name}.cpp)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${target} OBJECT ${name}.cpp)
  endif()
  mps_use_mlir(${target})
  target_link_libraries(${target} PRIVATE MPSFuzzing)
  add_dependencies(fuzzers ${target})
endforeach()
target_link_libraries(fuzz-tensors PRIVATE MPSTools MPSStandalone MPSRuntime
                      ${MPS_ZLIB_ARCHIVE})

if(MPS_SANITIZE)
  # Unlike -fsanitize=fuzzer-no-link, this goes with the precompiled header.
  get_property(rooms GLOBAL PROPERTY MPS_ROOMS)
  list(FILTER rooms INCLUDE REGEX "^(dialect/|runtime/Standalone|tools/Common)")
  list(TRANSFORM rooms REPLACE / .)
  foreach(room IN LISTS rooms)
    target_compile_options(${room} PRIVATE
                           -fsanitize-coverage=inline-8bit-counters,pc-table)
  endforeach()
endif()
