target_sources(MPSKernels PRIVATE
  Fourier.cpp
  MatrixInverse.cpp
  Sort.cpp
  Suppression.cpp
  Transpose.cpp)
