mps_add_room(MPSKernels
  USES kernels/Base kernels/Primitive kernels/OneDnn
  SOURCES
    Softmax.cpp)
