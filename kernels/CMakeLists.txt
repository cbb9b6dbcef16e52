find_package(OpenMP REQUIRED COMPONENTS CXX)
# oneDNN's own CMake package would demand OpenCL's headers on Debian.
find_path(MPS_ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl.hpp REQUIRED)
find_library(MPS_ONEDNN_LIBRARY dnnl REQUIRED)

add_library(MPSKernels STATIC
  Convolution.cpp
  ConvolutionShape.cpp
  ElementType.cpp
  Fourier.cpp
  InstructionSet.cpp
  Matmul.cpp
  MatrixInverse.cpp
  OneDnn.cpp
  Primitive.cpp
  PrivateMemory.cpp
  Softmax.cpp
  Sort.cpp
  Suppression.cpp
  TapSum.cpp
  Threads.cpp
  WeightedKernel.cpp)
target_include_directories(MPSKernels SYSTEM PRIVATE ${MPS_ONEDNN_INCLUDE_DIR})
# Debian's oneDNN is linked to libgomp. Coming first, libomp answers those calls
# too, and there is one pool of threads. The libraries are named in place of
# OpenMP::OpenMP_CXX, whose -fopenmp would not match the precompiled header.
target_link_libraries(MPSKernels PUBLIC ${OpenMP_CXX_LIBRARIES}
                      ${MPS_ONEDNN_LIBRARY})
target_compile_options(MPSKernels PRIVATE "SHELL:${OpenMP_CXX_FLAGS}")
