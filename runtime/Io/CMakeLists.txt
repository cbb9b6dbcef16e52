mps_add_room(MPSRuntime
  USES kernels/Base
  SOURCES
    BusErrorGuard.cpp
    Elements.cpp
    FileContent.cpp
    FileStamp.cpp
    PendingFile.cpp
    Tensor.cpp
    TensorNames.cpp)
