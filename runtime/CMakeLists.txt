set(api_sources Api/Dispatch.cpp Api/Handles.cpp Api/Load.cpp Api/OwnFolder.cpp
    Api/PrivateLibrary.cpp)

add_library(MPSRuntime STATIC
  Aot/CompiledModel.cpp
  Api/ApiModel.cpp
  Api/HostCall.cpp
  Buffer.cpp
  CpuFeatures.cpp
  Executable.cpp
  HalfRoutines.cpp
  Io/BusErrorGuard.cpp
  Io/FileContent.cpp
  Io/FileStamp.cpp
  Io/PendingFile.cpp
  Io/TensorNames.cpp
  Preparation.cpp
  Steering.cpp
  Tensor.cpp
  Workspace.cpp
  ${api_sources})
target_link_libraries(MPSRuntime PUBLIC MPSKernels)

# The C API alone. Each model brings the code that runs it.
add_library(mps_runtime SHARED ${api_sources} ../kernels/ElementType.cpp)
set_target_properties(mps_runtime PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_NAME runtime)
target_include_directories(mps_runtime INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/Api> $<INSTALL_INTERFACE:include>)
mps_export_only(mps_runtime mps_*)

# The main function of a compiled program.
find_path(MPS_ZLIB_INCLUDE_DIR zlib.h REQUIRED)
find_library(MPS_ZLIB_ARCHIVE libz.a REQUIRED)
add_library(MPSStandalone STATIC
  Standalone/Conversion.cpp
  Standalone/Main.cpp
  Standalone/NumPy.cpp
  Standalone/Safetensors.cpp
  Standalone/TensorFiles.cpp)
target_include_directories(MPSStandalone SYSTEM PRIVATE ${MPS_ZLIB_INCLUDE_DIR})
add_dependencies(MPSStandalone MPSRuntime MPSKernels)

include(LinkKit)
