add_library(MPSLowering STATIC Arguments.cpp Pipelines.cpp Profile.cpp
            ReferenceEngine.cpp VerifyStage.cpp)
mps_use_mlir(MPSLowering)
target_link_libraries(MPSLowering PUBLIC MPSDialect MPSRuntime)
# The disk cache tells builds apart by this.
target_link_options(MPSLowering INTERFACE LINKER:--build-id)

add_custom_target(MPSLoweringGenerated)
add_dependencies(MPSLowering MPSLoweringGenerated)
mps_tablegen(MPSLoweringGenerated Passes.td Passes.h.inc -gen-pass-decls -name MPS)

add_subdirectory(Graph)
add_subdirectory(Conversion)
add_subdirectory(Schedule)
add_subdirectory(Codegen)
add_subdirectory(Jit)
add_subdirectory(Aot)
