add_library(MPSTools STATIC)
mps_use_mlir(MPSTools)
target_link_libraries(MPSTools PUBLIC MPSDialect MPSRuntime)
add_subdirectory(Support)
add_subdirectory(Tensors)
add_subdirectory(Run)

add_subdirectory(mps-opt)
add_subdirectory(mps-run)
