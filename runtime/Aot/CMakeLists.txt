mps_add_room(MPSRuntime
  USES kernels/Base runtime/Io runtime/Core runtime/Api
  SOURCES
    CompiledModel.cpp)
