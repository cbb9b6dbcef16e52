find_package(Protobuf REQUIRED)

# The generated code is compiled apart, without MLIR's precompiled header.
set(schema ${CMAKE_CURRENT_BINARY_DIR}/Schema.pb)
add_custom_command(
  OUTPUT ${schema}.h ${schema}.cc
  COMMAND protobuf::protoc --cpp_out=${CMAKE_CURRENT_BINARY_DIR}
          -I${CMAKE_CURRENT_SOURCE_DIR} Schema.proto
  DEPENDS Schema.proto
  VERBATIM)
add_custom_target(MPSOnnxSchemaGenerated DEPENDS ${schema}.h)
add_dependencies(MPSDialectGenerated MPSOnnxSchemaGenerated)
add_library(MPSOnnxSchema STATIC ${schema}.cc)
add_dependencies(MPSOnnxSchema MPSOnnxSchemaGenerated)
target_compile_options(MPSOnnxSchema PRIVATE -w $<$<CONFIG:Release>:-O1>)
target_link_libraries(MPSOnnxSchema PUBLIC protobuf::libprotobuf-lite)

target_link_libraries(MPSDialect PRIVATE MPSOnnxSchema)
target_sources(MPSDialect PRIVATE
  Activation.cpp
  Attention.cpp
  Constants.cpp
  ControlFlow.cpp
  Convolution.cpp
  Detection.cpp
  Elementwise.cpp
  Emitter.cpp
  Generators.cpp
  GridSample.cpp
  Import.cpp
  Indexing.cpp
  KnownIntegers.cpp
  LinearAlgebra.cpp
  Movement.cpp
  Node.cpp
  Normalization.cpp
  Quantization.cpp
  Recurrent.cpp
  Reduction.cpp
  Resampling.cpp
  Scope.cpp
  Signal.cpp
  Tensor.cpp)
