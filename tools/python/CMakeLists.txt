mps_declare_uses(kernels/Base)
if(NOT MPS_BUILD_PYTHON)
  return()
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
             ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind REQUIRED CONFIG)

# With its core in a package of its own, nanobind keeps to Python's stable ABI.
set(core NB_STATIC)
if(MPS_SELF_CONTAINED)
  set(core BACKEND_MODULE nanobind_backend)
  file(GLOB terms ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
  install(FILES ${terms} DESTINATION ${SKBUILD_METADATA_DIR}/licenses/bundled
          RENAME nanobind.txt)
endif()
nanobind_add_module(mps_python ${core} NB_SUPPRESS_WARNINGS Interrupt.cpp Native.cpp)
target_link_libraries(mps_python PRIVATE mps_runtime)
target_compile_definitions(mps_python PRIVATE MPS_VERSION="${PROJECT_VERSION}")
add_dependencies(mps_python mps_compiler)

# With build/python on PYTHONPATH, the package works from the build tree.
set(package ${PROJECT_BINARY_DIR}/python/mps_cpu)
set_target_properties(mps_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/lib)
file(MAKE_DIRECTORY ${package})
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${package}/bin SYMBOLIC)
file(GLOB sources CONFIGURE_DEPENDS mps_cpu/*.py mps_cpu/*.pyi mps_cpu/py.typed)
foreach(source IN LISTS sources)
  configure_file(${source} ${package}/ COPYONLY)
endforeach()
