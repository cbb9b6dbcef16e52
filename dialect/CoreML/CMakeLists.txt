mps_add_schema(CoreML)
target_sources(MPSDialect PRIVATE
  Activation.cpp
  Call.cpp
  Compression.cpp
  Constants.cpp
  Convolution.cpp
  Elementwise.cpp
  Import.cpp
  Indexing.cpp
  LinearAlgebra.cpp
  Movement.cpp
  Normalization.cpp
  Recurrent.cpp
  Reduction.cpp
  Resampling.cpp
  Scope.cpp
  Structure.cpp)
