mps_list_families(sources MPS_CONVERSION)
list(TRANSFORM sources APPEND .cpp)
target_sources(MPSLowering PRIVATE
  Boundary.cpp
  Combiners.cpp
  ComplexScalar.cpp
  ConvertToLinalg.cpp
  DoubleMath.cpp
  Scalar.cpp
  TensorBuilder.cpp
  Transcendentals.cpp
  ${sources})
