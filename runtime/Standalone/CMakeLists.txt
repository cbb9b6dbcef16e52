mps_add_room(MPSStandalone
  USES kernels/Base runtime/Io runtime/Api
  SOURCES
    Conversion.cpp
    Main.cpp
    NumPy.cpp
    Safetensors.cpp
    TensorFiles.cpp)
target_include_directories(runtime.Standalone SYSTEM PRIVATE
                           ${MPS_ZLIB_INCLUDE_DIR})
