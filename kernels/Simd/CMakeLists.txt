mps_add_room(MPSKernels
  USES kernels/Base
  SOURCES
    Baseline.cpp
    Routines.cpp)

# Wide vectors are passed only to functions that are inlined.
set_source_files_properties(Baseline.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-Wno-psabi")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  target_sources(kernels.Simd PRIVATE Avx2.cpp Avx512.cpp Avx512Vnni.cpp AvxVnni.cpp)
  set_source_files_properties(Avx2.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-Wno-psabi;-march=x86-64-v3")
  set_source_files_properties(Avx512.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-Wno-psabi;-march=x86-64-v4;-mprefer-vector-width=512")
  set_source_files_properties(AvxVnni.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-Wno-psabi;-march=x86-64-v3;-mavxvnni")
  set_source_files_properties(Avx512Vnni.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-Wno-psabi;-march=x86-64-v4;-mavx512vnni;-mprefer-vector-width=512")
else()
  target_sources(kernels.Simd PRIVATE NeonDot.cpp)
  set_source_files_properties(NeonDot.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-Wno-psabi;-march=armv8.2-a+dotprod")
endif()
