if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "The kernels need Clang's vector extensions. "
                      "Use the preset, or set CXX=clang++-22.")
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
# oneDNN's own CMake package would demand OpenCL's headers on Debian.
find_path(MPS_ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl.hpp REQUIRED)
find_library(MPS_ONEDNN_LIBRARY dnnl REQUIRED)
include_directories(SYSTEM ${MPS_ONEDNN_INCLUDE_DIR})
add_compile_options("SHELL:${OpenMP_CXX_FLAGS}")

add_library(MPSKernels STATIC)
# Debian's oneDNN is linked to libgomp. Coming first, libomp answers those calls
# too, and there is one pool of threads. The libraries are named in place of
# OpenMP::OpenMP_CXX, whose -fopenmp would not match the precompiled header.
target_link_libraries(MPSKernels PUBLIC ${OpenMP_CXX_LIBRARIES}
                      ${MPS_ONEDNN_LIBRARY})

add_subdirectory(Base)
add_subdirectory(Simd)
add_subdirectory(Primitive)
add_subdirectory(OneDnn)
add_subdirectory(Matmul)
add_subdirectory(Convolution)
add_subdirectory(Attention)
add_subdirectory(Algorithms)
add_subdirectory(Registry)
