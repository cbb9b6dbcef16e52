target_sources(MPSTools PRIVATE
  Array.cpp
  Literal.cpp
  Npy.cpp
  Safetensors.cpp
  ScalarType.cpp
  TensorFile.cpp)
