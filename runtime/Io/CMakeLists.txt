target_sources(MPSRuntime PRIVATE
  BusErrorGuard.cpp
  FileContent.cpp
  FileStamp.cpp
  PendingFile.cpp
  TensorNames.cpp)
