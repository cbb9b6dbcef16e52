add_library(MPSRuntime STATIC Buffer.cpp Executable.cpp Tensor.cpp)
target_link_libraries(MPSRuntime PUBLIC MPSKernels)
