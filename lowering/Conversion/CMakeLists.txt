mps_list_families(families MPS_CONVERSION)
list(TRANSFORM families APPEND .cpp)

target_sources(MPSLowering PRIVATE
  Boundary.cpp
  Combiners.cpp
  ComplexScalar.cpp
  ConvertToLinalg.cpp
  DoubleMath.cpp
  Scalar.cpp
  TensorBuilder.cpp
  Transcendentals.cpp
  ${families})
