mps_add_room(MPSDialect
  USES dialect/Support dialect/IR dialect/Builder dialect/Formats
  SOURCES
    Constants.cpp
    ControlFlow.cpp
    Deferred.cpp
    Draws.cpp
    Module.cpp
    Windows.cpp
    CoreML/Activation.cpp
    CoreML/Call.cpp
    CoreML/Compiled.cpp
    CoreML/Compression.cpp
    CoreML/Constants.cpp
    CoreML/Convolution.cpp
    CoreML/Defaults.cpp
    CoreML/Elementwise.cpp
    CoreML/Features.cpp
    CoreML/Import.cpp
    CoreML/Indexing.cpp
    CoreML/Kinds.cpp
    CoreML/LinearAlgebra.cpp
    CoreML/Lists.cpp
    CoreML/Movement.cpp
    CoreML/Network/Arithmetic.cpp
    CoreML/Network/Dense.cpp
    CoreML/Network/Generators.cpp
    CoreML/Network/Indexing.cpp
    CoreML/Network/Layer.cpp
    CoreML/Network/Movement.cpp
    CoreML/Network/Network.cpp
    CoreML/Network/Recurrent.cpp
    CoreML/Network/Spatial.cpp
    CoreML/Network/Walk.cpp
    CoreML/Network/Weights.cpp
    CoreML/Normalization.cpp
    CoreML/Pipeline.cpp
    CoreML/Program.cpp
    CoreML/ProgramText.cpp
    CoreML/Random.cpp
    CoreML/Recurrent.cpp
    CoreML/RecurrentLoop.cpp
    CoreML/Reduction.cpp
    CoreML/Regions.cpp
    CoreML/Resampling.cpp
    CoreML/Scope.cpp
    CoreML/Slicing.cpp
    CoreML/Structure.cpp
    CoreML/Suppression.cpp
    Onnx/Activation.cpp
    Onnx/Attention.cpp
    Onnx/AttentionContrib.cpp
    Onnx/Constants.cpp
    Onnx/ControlFlow.cpp
    Onnx/Convolution.cpp
    Onnx/Detection.cpp
    Onnx/Elementwise.cpp
    Onnx/FusedContrib.cpp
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
    Onnx/Packing.cpp
    Onnx/Quantization.cpp
    Onnx/QuantizedContrib.cpp
    Onnx/Random.cpp
    Onnx/Recurrent.cpp
    Onnx/RecurrentLoop.cpp
    Onnx/Reduction.cpp
    Onnx/Regions.cpp
    Onnx/Resampling.cpp
    Onnx/Scope.cpp
    Onnx/Sequence.cpp
    Onnx/SequenceOps.cpp
    Onnx/Sets.cpp
    Onnx/Signal.cpp
    StableHlo/Body.cpp
    StableHlo/Checks.cpp
    StableHlo/ControlFlow.cpp
    StableHlo/Convolution.cpp
    StableHlo/Elementwise.cpp
    StableHlo/Formulas.cpp
    StableHlo/Import.cpp
    StableHlo/Indexing.cpp
    StableHlo/Instruction.cpp
    StableHlo/LinearAlgebra.cpp
    StableHlo/Movement.cpp
    StableHlo/Random.cpp
    StableHlo/Reduction.cpp
    StableHlo/Scope.cpp
    StableHlo/Sorting.cpp
    StableHlo/SpecialFunctions.cpp
    StableHlo/Types.cpp
    StableHlo/Windows.cpp)

# The schemas are compiled apart, without MLIR's precompiled header.
find_package(Protobuf REQUIRED GLOBAL)
foreach(name IN ITEMS CoreML/Network/Layers CoreML/Schema Onnx/Schema)
  set(schema ${CMAKE_CURRENT_BINARY_DIR}/${name}.pb)
  string(REPLACE / "" library MPS${name})
  add_custom_command(
    OUTPUT ${schema}.h ${schema}.cc
    COMMAND protobuf::protoc --cpp_out=${PROJECT_BINARY_DIR}
            -I${PROJECT_SOURCE_DIR} dialect/Import/${name}.proto
    DEPENDS ${name}.proto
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
target_link_libraries(MPSCoreMLSchema PUBLIC MPSCoreMLNetworkLayers)
