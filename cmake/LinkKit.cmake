# Gathers what mps-compile links into a model, in the place where it looks.

set(kit ${PROJECT_BINARY_DIR}/${MPS_LINK_KIT_DIR})
set_target_properties(MPSKernels MPSRuntime MPSStandalone PROPERTIES
                      ARCHIVE_OUTPUT_DIRECTORY ${kit})
configure_file(${PROJECT_SOURCE_DIR}/runtime/Api/mps_cpu.h ${kit}/mps_cpu.h COPYONLY)

# A compiled program holds libarchive and its decompressors. It never decrypts,
# so the references to Nettle are made weak, and no LGPL code goes into it.
foreach(name IN ITEMS archive bz2 lzma z zstd)
  find_library(MPS_STATIC_${name} lib${name}.a REQUIRED)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${MPS_STATIC_${name}})
  execute_process(COMMAND ${CMAKE_OBJCOPY} --wildcard --weaken-symbol=nettle_*
                          ${MPS_STATIC_${name}} ${kit}/lib${name}.a
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# The linker's arguments for OpenMP and oneDNN, in that order. They name the
# files behind the links, which exist without the -dev packages.
set(arguments "")
foreach(library IN ITEMS ${OpenMP_omp_LIBRARY} ${MPS_ONEDNN_LIBRARY})
  file(REAL_PATH ${library} library)
  if(CMAKE_SYSROOT)
    file(REAL_PATH ${CMAKE_SYSROOT} sysroot)
    file(RELATIVE_PATH library ${sysroot} ${library})
    set(library /${library})
  endif()
  list(APPEND arguments ${library})
  if(NOT library MATCHES "^(/usr)?/lib/")
    cmake_path(GET library PARENT_PATH folder)
    list(APPEND arguments -Wl,-rpath,${folder})
  endif()
endforeach()
if(MPS_SELF_CONTAINED)
  # The wheel's own copies, which lie in lib/.
  set(arguments {lib}/libomp.so.5 {lib}/libdnnl.so.2 -Wl,-rpath,{lib})
endif()
set(MPS_MODEL_LINK_ARGUMENTS ${arguments} PARENT_SCOPE)
list(JOIN arguments "\n" lines)
file(CONFIGURE OUTPUT ${kit}/libraries.txt CONTENT "${lines}\n")
