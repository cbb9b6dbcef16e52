mps_add_room(MPSKernels
  USES kernels/Base kernels/Primitive
  SOURCES
    OneDnn.cpp
    OneDnnChoice.cpp
    OneDnnConvolution.cpp
    OneDnnMatmul.cpp
    OneDnnSoftmax.cpp
    OneDnnThreads.cpp)
