mps_add_room(MPSKernels
  USES kernels/Base kernels/Primitive
  SOURCES
    Fourier.cpp
    MatrixInverse.cpp
    Sort.cpp
    Suppression.cpp
    Transpose.cpp)
