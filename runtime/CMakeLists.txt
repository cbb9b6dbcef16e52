add_library(MPSRuntime STATIC)
target_link_libraries(MPSRuntime PUBLIC MPSKernels)

# The main function of a compiled program.
add_library(MPSStandalone STATIC)
add_dependencies(MPSStandalone MPSRuntime MPSKernels)

add_subdirectory(Io)
add_subdirectory(Core)
add_subdirectory(Api)
add_subdirectory(Aot)
add_subdirectory(Standalone)

include(LinkKit)
