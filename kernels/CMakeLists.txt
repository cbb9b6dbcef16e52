find_package(OpenMP REQUIRED COMPONENTS CXX)
# oneDNN's own CMake package would demand OpenCL's headers on Debian.
find_path(MPS_ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl.hpp REQUIRED)
find_library(MPS_ONEDNN_LIBRARY dnnl REQUIRED)

add_library(MPSKernels STATIC
  Allocation.cpp
  Bands.cpp
  ControlGroups.cpp
  Convolution.cpp
  ConvolutionShape.cpp
  ElementType.cpp
  Fourier.cpp
  Gemm.cpp
  InstructionSet.cpp
  OneDnnConvolution.cpp
  OneDnnMatmul.cpp
  OneDnnSoftmax.cpp
  OneDnnThreads.cpp
  Matmul.cpp
  MatrixInverse.cpp
  OneDnn.cpp
  OverlapAdd.cpp
  OneDnnChoice.cpp
  Operations.cpp
  Registry.cpp
  PrivateMemory.cpp
  Simd/Baseline.cpp
  Simd/Routines.cpp
  Softmax.cpp
  Sort.cpp
  Suppression.cpp
  TapSum.cpp
  Threads.cpp
  Transpose.cpp
  Unfolding.cpp
  WeightedKernel.cpp
  Winograd.cpp)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "The kernels need Clang's vector extensions. "
                      "Use the preset, or set CXX=clang++-22.")
endif()
# Wide vectors are passed only to functions that are inlined.
set_source_files_properties(Simd/Baseline.cpp PROPERTIES
                            COMPILE_OPTIONS "-O3;-Wno-psabi")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  target_sources(MPSKernels PRIVATE Simd/Avx2.cpp Simd/Avx512.cpp)
  set_source_files_properties(Simd/Avx2.cpp PROPERTIES
                              COMPILE_OPTIONS "-O3;-Wno-psabi;-march=x86-64-v3")
  set_source_files_properties(Simd/Avx512.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-Wno-psabi;-march=x86-64-v4;-mprefer-vector-width=512")
endif()
target_include_directories(MPSKernels SYSTEM PRIVATE ${MPS_ONEDNN_INCLUDE_DIR})
# Debian's oneDNN is linked to libgomp. Coming first, libomp answers those calls
# too, and there is one pool of threads. The libraries are named in place of
# OpenMP::OpenMP_CXX, whose -fopenmp would not match the precompiled header.
target_link_libraries(MPSKernels PUBLIC ${OpenMP_CXX_LIBRARIES}
                      ${MPS_ONEDNN_LIBRARY})
target_compile_options(MPSKernels PRIVATE "SHELL:${OpenMP_CXX_FLAGS}")
