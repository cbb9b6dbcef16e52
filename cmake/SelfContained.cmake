# The build for the manylinux wheel. MLIR, LLVM and libarchive are linked
# statically, once, into libmps_compiler, which exports none of them. It holds
# the tools too, and each program only calls it. auditwheel adds the small
# libraries afterwards.

# The shared libarchive would bring libxml2 and ICU, at 30 MB.
target_link_libraries(mps_compiler PRIVATE
  ${PROJECT_BINARY_DIR}/${MPS_LINK_KIT_DIR}/libarchive.a bz2 lzma z zstd)
target_link_libraries(mps_compiler PRIVATE MPSTools)
target_link_options(mps_compiler PRIVATE LINKER:--gc-sections,--no-undefined)

# LLVM and libarchive call these two, and nothing else needs glibc 2.36, which
# Ubuntu 22.04 lacks. They ask for a few bytes, as getentropy requires.
file(CONFIGURE OUTPUT Random.c CONTENT [[
  #include <stdlib.h>
  #include <unistd.h>
  void arc4random_buf(void *data, size_t size) { if (getentropy(data, size)) abort(); }
  unsigned arc4random(void) { unsigned x; arc4random_buf(&x, sizeof(x)); return x; }
]])
add_library(MPSRandom OBJECT ${PROJECT_BINARY_DIR}/Random.c)
target_link_libraries(mps_compiler PRIVATE MPSRandom)

set(exports mps_compiler_load)
foreach(tool IN LISTS MPS_TOOLS)
  string(MAKE_C_IDENTIFIER ${tool}_main entry)
  string(APPEND exports "; _Z*${entry}*")
  set_source_files_properties(tools/${tool}/Main.cpp DIRECTORY tools/${tool}
                              PROPERTIES COMPILE_DEFINITIONS main=${entry})
  target_link_libraries(mps_compiler PRIVATE tools.${tool})
  set_target_properties(${tool} PROPERTIES EXCLUDE_FROM_ALL ON)

  file(CONFIGURE OUTPUT launchers/${tool}.cpp CONTENT
       "int ${entry}(int, char **);
        int main(int argc, char **argv) { return ${entry}(argc, argv); }\n")
  add_executable(${tool}.launcher ${PROJECT_BINARY_DIR}/launchers/${tool}.cpp)
  target_link_libraries(${tool}.launcher PRIVATE mps_compiler)
  set_target_properties(${tool}.launcher PROPERTIES
    OUTPUT_NAME ${tool} RUNTIME_OUTPUT_DIRECTORY launchers INSTALL_RPATH $ORIGIN/../lib)
endforeach()
mps_export_only(mps_compiler "${exports}")

# Compiled models ask for OpenMP and oneDNN by their usual names, and a second
# copy of libomp would abort, so auditwheel must not rename these two. The C
# API's library brings them in before any such model.
target_link_libraries(mps_runtime PRIVATE ${OpenMP_omp_LIBRARY} ${MPS_ONEDNN_LIBRARY})
set_target_properties(mps_compiler mps_runtime PROPERTIES INSTALL_RPATH $ORIGIN)
file(REAL_PATH ${OpenMP_omp_LIBRARY} openmp)
install(FILES ${openmp} DESTINATION lib RENAME libomp.so.5)
# libomp has libgomp's entry points, and no other package can then get a
# libgomp from us.
find_program(MPS_PATCHELF patchelf REQUIRED)
set(onednn ${PROJECT_BINARY_DIR}/bundled/libdnnl.so.2)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bundled)
execute_process(COMMAND ${MPS_PATCHELF} --replace-needed libgomp.so.1 libomp.so.5
                        --output ${onednn} ${MPS_ONEDNN_LIBRARY}
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${MPS_PATCHELF} --set-rpath $ORIGIN ${onednn}
                COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${onednn} DESTINATION lib)

# The terms of all that is linked in or bundled, as Debian records them. They
# refer to the common licences by name.
set(licences ${SKBUILD_METADATA_DIR}/licenses/bundled)
foreach(package IN ITEMS
    libarchive13 libbz2-1.0 libdnnl2 libexif12 libllvm22 liblzma5 libmlir-22 libomp5-19
    libplist3 libprotobuf-lite32 libspng0 libturbojpeg0 libzstd1 nlohmann-json3-dev
    ocl-icd-libopencl1 zlib1g)
  file(REAL_PATH /usr/share/doc/${package}/copyright terms)
  install(FILES ${terms} DESTINATION ${licences} RENAME ${package}.txt)
endforeach()
foreach(name IN ITEMS Apache-2.0 CC0-1.0 GPL-2 LGPL-2.1)
  install(FILES /usr/share/common-licenses/${name} DESTINATION ${licences}/common)
endforeach()
