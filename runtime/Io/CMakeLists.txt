mps_add_room(MPSRuntime
  USES kernels/Base
  SOURCES
    BusErrorGuard.cpp
    Elements.cpp
    FileContent.cpp
    FileStamp.cpp
    Npy.cpp
    PendingFile.cpp
    Safetensors.cpp
    Tensor.cpp
    TensorFiles.cpp
    TensorNames.cpp
    Zip.cpp)

find_path(MPS_JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)
find_path(MPS_ARCHIVE_INCLUDE_DIR archive.h REQUIRED)
find_library(MPS_ARCHIVE_LIBRARY archive REQUIRED)
target_include_directories(runtime.Io SYSTEM PRIVATE ${MPS_JSON_INCLUDE_DIR}
                           ${MPS_ARCHIVE_INCLUDE_DIR})
# A compiled program and the wheel take its static form from the link kit.
if(NOT MPS_SELF_CONTAINED)
  target_link_libraries(runtime.Io PRIVATE ${MPS_ARCHIVE_LIBRARY})
endif()
