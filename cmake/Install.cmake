# What `cmake --install` installs, in two components, and the packages of them.
# The tools find the libraries by their place beside bin/.

include(CMakePackageConfigHelpers)

install(TARGETS mps_runtime EXPORT mps-cpu LIBRARY DESTINATION lib COMPONENT runtime)
install(FILES runtime/Api/mps_cpu.h DESTINATION include COMPONENT runtime)
install(FILES LICENSE DESTINATION share/doc/mps-cpu-runtime RENAME copyright
        COMPONENT runtime)

list(JOIN MPS_MODEL_LINK_ARGUMENTS " " flags)
string(REPLACE {lib} [[${prefix}/lib]] pkg_config_link_flags "${flags}")
string(REPLACE {lib} [[${CMAKE_CURRENT_LIST_DIR}/../..]] cmake_link_flags "${flags}")
configure_file(cmake/mps-cpu.pc.in mps-cpu.pc @ONLY)
configure_file(cmake/mps-cpu-config.cmake.in package/mps-cpu-config.cmake @ONLY)
write_basic_package_version_file(package/mps-cpu-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/mps-cpu.pc DESTINATION lib/pkgconfig
        COMPONENT runtime)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION lib/cmake/mps-cpu
        COMPONENT runtime)
install(EXPORT mps-cpu NAMESPACE mps-cpu:: FILE mps-cpu-targets.cmake
        DESTINATION lib/cmake/mps-cpu COMPONENT runtime)

install(DIRECTORY ${PROJECT_BINARY_DIR}/${MPS_LINK_KIT_DIR}/
        DESTINATION ${MPS_LINK_KIT_DIR} COMPONENT tools)
if(NOT MPS_BUILD_COMPILER OR CMAKE_CROSSCOMPILING)
  return()
endif()

set(tools ${MPS_TOOLS})
if(MPS_SELF_CONTAINED)
  list(TRANSFORM tools APPEND .launcher)
endif()
install(TARGETS ${tools} mps_compiler RUNTIME DESTINATION bin COMPONENT tools
        LIBRARY DESTINATION lib COMPONENT tools)
if(NOT MPS_SELF_CONTAINED)
  set_target_properties(${tools} mps_compiler PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
install(DIRECTORY docs examples DESTINATION share/doc/mps-cpu COMPONENT tools
        PATTERN __pycache__ EXCLUDE)
install(FILES README.md DESTINATION share/doc/mps-cpu COMPONENT tools)
install(FILES LICENSE DESTINATION share/doc/mps-cpu RENAME copyright COMPONENT tools)
if(SKBUILD)
  install(TARGETS mps_python LIBRARY DESTINATION . COMPONENT tools)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The mps-cpu project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs graphs in the MPS dialect of MLIR on the CPU")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME mps-cpu-runtime)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION
    "The C API, and the libraries that compiled models need.")
# The models link to these, and the API's own library does not.
set(CPACK_DEBIAN_RUNTIME_PACKAGE_DEPENDS "libdnnl2 | libdnnl3, libomp5-19 | libomp5")
set(CPACK_DEBIAN_TOOLS_PACKAGE_NAME mps-cpu)
set(CPACK_DEBIAN_TOOLS_DESCRIPTION "The tools and the compiler library.")
set(CPACK_DEBIAN_TOOLS_PACKAGE_DEPENDS
    "mps-cpu-runtime (= ${PROJECT_VERSION}), clang-22, lld-22")
include(CPack)
