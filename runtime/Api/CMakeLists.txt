set(api_sources Dispatch.cpp Handles.cpp Load.cpp OwnFolder.cpp
    PrivateLibrary.cpp)

mps_add_room(MPSRuntime
  USES kernels/Base runtime/Io runtime/Core
  SOURCES
    ApiModel.cpp
    HostCall.cpp
    ${api_sources})

# The C API alone. Each model brings the code that runs it.
add_library(mps_runtime SHARED ${api_sources}
            ${PROJECT_SOURCE_DIR}/kernels/Base/ElementType.cpp)
set_target_properties(mps_runtime PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_NAME runtime)
target_include_directories(mps_runtime INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:include>)
mps_export_only(mps_runtime mps_*)
