add_library(MPSTools STATIC)
target_link_libraries(MPSTools PUBLIC MPSUpstream)
target_link_libraries(MPSTools PUBLIC MPSLowering)

add_subdirectory(Common)
add_subdirectory(mps-compile)
add_subdirectory(mps-convert)
add_subdirectory(mps-debug)
add_subdirectory(mps-opt)
add_subdirectory(mps-run)
add_subdirectory(python)

# Whoever builds tools/all gets a working C API too.
add_custom_target(api-libraries ALL)
add_dependencies(api-libraries mps_compiler)
