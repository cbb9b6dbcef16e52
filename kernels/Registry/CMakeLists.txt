mps_add_room(MPSKernels
  USES kernels/Base kernels/Primitive
  SOURCES
    EmptyOperands.cpp
    Registry.cpp)
