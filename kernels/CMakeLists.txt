add_library(MPSKernels STATIC ElementType.cpp)
