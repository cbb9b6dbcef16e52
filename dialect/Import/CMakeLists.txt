find_package(Protobuf REQUIRED GLOBAL)

# Compiles Schema.proto of the calling folder apart, without MLIR's precompiled
# header.
function(mps_add_schema format)
  set(schema ${CMAKE_CURRENT_BINARY_DIR}/Schema.pb)
  set(library MPS${format}Schema)
  add_custom_command(
    OUTPUT ${schema}.h ${schema}.cc
    COMMAND protobuf::protoc --cpp_out=${PROJECT_BINARY_DIR}
            -I${PROJECT_SOURCE_DIR} dialect/${format}/Schema.proto
    DEPENDS Schema.proto
    VERBATIM)
  add_custom_target(${library}Generated DEPENDS ${schema}.h)
  add_dependencies(MPSDialectGenerated ${library}Generated)
  add_library(${library} STATIC ${schema}.cc)
  add_dependencies(${library} ${library}Generated)
  target_include_directories(${library} PRIVATE ${PROJECT_BINARY_DIR})
  target_compile_options(${library} PRIVATE -w $<$<CONFIG:Release>:-O1>)
  target_link_libraries(${library} PUBLIC protobuf::libprotobuf-lite)
  target_link_libraries(MPSDialect PRIVATE ${library})
endfunction()

target_sources(MPSDialect PRIVATE
  Constants.cpp
  ControlFlow.cpp
  Deferred.cpp
  Einsum.cpp
  Emitter.cpp
  Formulas.cpp
  KnownIntegers.cpp
  Module.cpp
  Tensor.cpp
  Windows.cpp)
