mps_add_room(MPSDialect
  USES dialect/Support dialect/IR dialect/Builder dialect/Formats
  SOURCES
    Constants.cpp
    ControlFlow.cpp
    Deferred.cpp
    Module.cpp
    Windows.cpp
    CoreML/Activation.cpp
    CoreML/Call.cpp
    CoreML/Compression.cpp
    CoreML/Constants.cpp
    CoreML/Convolution.cpp
    CoreML/Defaults.cpp
    CoreML/Elementwise.cpp
    CoreML/Import.cpp
    CoreML/Indexing.cpp
    CoreML/LinearAlgebra.cpp
    CoreML/Movement.cpp
    CoreML/Normalization.cpp
    CoreML/Recurrent.cpp
    CoreML/Reduction.cpp
    CoreML/Resampling.cpp
    CoreML/Scope.cpp
    CoreML/Slicing.cpp
    CoreML/Structure.cpp
    Onnx/Activation.cpp
    Onnx/Attention.cpp
    Onnx/Constants.cpp
    Onnx/ControlFlow.cpp
    Onnx/Convolution.cpp
    Onnx/Detection.cpp
    Onnx/Elementwise.cpp
    Onnx/Generators.cpp
    Onnx/GridSample.cpp
    Onnx/Import.cpp
    Onnx/Indexing.cpp
    Onnx/LinearAlgebra.cpp
    Onnx/ModelFile.cpp
    Onnx/Movement.cpp
    Onnx/Node.cpp
    Onnx/NodeOrder.cpp
    Onnx/Normalization.cpp
    Onnx/Quantization.cpp
    Onnx/Recurrent.cpp
    Onnx/Reduction.cpp
    Onnx/Resampling.cpp
    Onnx/Scope.cpp
    Onnx/Signal.cpp)

# The schemas are compiled apart, without MLIR's precompiled header.
find_package(Protobuf REQUIRED GLOBAL)
foreach(format IN ITEMS CoreML Onnx)
  set(schema ${CMAKE_CURRENT_BINARY_DIR}/${format}/Schema.pb)
  set(library MPS${format}Schema)
  add_custom_command(
    OUTPUT ${schema}.h ${schema}.cc
    COMMAND protobuf::protoc --cpp_out=${PROJECT_BINARY_DIR}
            -I${PROJECT_SOURCE_DIR} dialect/Import/${format}/Schema.proto
    DEPENDS ${format}/Schema.proto
    VERBATIM)
  add_custom_target(${library}Generated DEPENDS ${schema}.h)
  add_library(${library} STATIC ${schema}.cc)
  add_dependencies(${library} ${library}Generated)
  target_include_directories(${library} PRIVATE ${PROJECT_BINARY_DIR})
  target_compile_options(${library} PRIVATE -w $<$<CONFIG:Release>:-O1>)
  target_link_libraries(${library} PUBLIC protobuf::libprotobuf-lite)
  target_link_libraries(dialect.Import PRIVATE ${library})
  add_dependencies(dialect.Import ${library}Generated)
endforeach()
