mps_add_room(MPSStandalone
  USES kernels/Base runtime/Io runtime/Api
  SOURCES
    Main.cpp)
