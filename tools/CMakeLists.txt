add_library(MPSTools STATIC)
mps_use_mlir(MPSTools)
target_link_libraries(MPSTools PUBLIC MPSLowering)

add_subdirectory(Common)
add_subdirectory(mps-compile)
add_subdirectory(mps-convert)
add_subdirectory(mps-debug)
add_subdirectory(mps-opt)
add_subdirectory(mps-run)
if(MPS_BUILD_PYTHON)
  add_subdirectory(python)
endif()

# Whoever builds tools/all gets a working C API too.
add_custom_target(api-libraries ALL)
add_dependencies(api-libraries mps_compiler)
