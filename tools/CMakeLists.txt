add_library(MPSTools STATIC)
target_link_libraries(MPSTools PUBLIC MPSUpstream)
target_link_libraries(MPSTools PUBLIC MPSLowering)

add_subdirectory(Common)
foreach(tool IN LISTS MPS_TOOLS)
  add_subdirectory(${tool})
endforeach()
add_subdirectory(python)

# Whoever builds tools/all gets a working C API too.
add_custom_target(api-libraries ALL)
add_dependencies(api-libraries mps_compiler)
