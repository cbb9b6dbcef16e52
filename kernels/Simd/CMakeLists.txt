mps_add_room(MPSKernels
  USES kernels/Base
  SOURCES
    Baseline.cpp
    Routines.cpp)

# Wide vectors are passed only to functions that are inlined.
set_source_files_properties(Baseline.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-Wno-psabi")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  target_sources(kernels.Simd PRIVATE Avx2.cpp Avx512.cpp)
  set_source_files_properties(Avx2.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-Wno-psabi;-march=x86-64-v3")
  set_source_files_properties(Avx512.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-Wno-psabi;-march=x86-64-v4;-mprefer-vector-width=512")
endif()
