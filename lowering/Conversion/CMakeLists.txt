target_sources(MPSLowering PRIVATE
  Activation.cpp
  ConvertToLinalg.cpp
  Convolution.cpp
  Elementwise.cpp
  Indexing.cpp
  LinearAlgebra.cpp
  Movement.cpp
  Reduction.cpp
  Scalar.cpp
  Slice.cpp
  Structure.cpp
  TensorBuilder.cpp
  Transcendentals.cpp)
