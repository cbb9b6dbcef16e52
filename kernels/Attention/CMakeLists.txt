mps_add_room(MPSKernels
  USES kernels/Base kernels/Primitive kernels/OneDnn kernels/Matmul
  SOURCES
    Attention.cpp
    HiddenKeys.cpp
    Softmax.cpp)
