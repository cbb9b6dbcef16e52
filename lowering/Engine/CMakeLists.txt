mps_add_room(MPSLowering
  USES kernels/Base dialect/Support dialect/IR dialect/Reference dialect/Model
       lowering/Driver
  SOURCES
    ReferenceEngine.cpp)

# What the C API loads for a model that is not compiled yet.
add_library(mps_compiler SHARED SourceModel.cpp)
mps_use_mlir(mps_compiler)
target_link_libraries(mps_compiler PRIVATE MPSLowering)
if(NOT MPS_SELF_CONTAINED)
  mps_export_only(mps_compiler mps_compiler_load)
endif()
add_dependencies(mps_compiler mps_runtime)
