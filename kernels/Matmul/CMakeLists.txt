target_sources(MPSKernels PRIVATE
  Gemm.cpp
  Matmul.cpp)
