target_sources(MPSStandalone PRIVATE
  Conversion.cpp
  Main.cpp
  NumPy.cpp
  Safetensors.cpp
  TensorFiles.cpp)
target_include_directories(MPSStandalone SYSTEM PRIVATE
                           ${MPS_ZLIB_INCLUDE_DIR})
