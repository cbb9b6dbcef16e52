mps_add_room(MPSKernels
  USES kernels/Base kernels/Simd kernels/Primitive kernels/OneDnn
  SOURCES
    CodeStrips.cpp
    Gemm.cpp
    GemmTasks.cpp
    IntegerGemm.cpp
    Matmul.cpp
    OneDnnGemm.cpp
    RowGemm.cpp)
