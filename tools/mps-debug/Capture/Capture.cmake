# What a kit is made from goes into the tool, which may be installed anywhere.
file(GLOB embedded CONFIGURE_DEPENDS
     ${CMAKE_CURRENT_LIST_DIR}/Mac/run*
     ${CMAKE_CURRENT_LIST_DIR}/Probes/*.mil
     ${CMAKE_CURRENT_LIST_DIR}/Probes/*.mlir
     ${CMAKE_CURRENT_LIST_DIR}/Probes/*.txt
     ${PROJECT_SOURCE_DIR}/test/compatibility/*.mlir)
set(pairs ${CMAKE_CURRENT_BINARY_DIR}/Capture/Embedded.inc)
add_custom_command(
  OUTPUT ${pairs}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${pairs} "-DFILES=${embedded}"
          -P ${CMAKE_CURRENT_LIST_DIR}/Embed.cmake
  DEPENDS ${embedded} ${CMAKE_CURRENT_LIST_DIR}/Embed.cmake
  VERBATIM)
target_sources(tools.mps-debug PRIVATE ${pairs})

target_link_libraries(tools.mps-debug PRIVATE MPSCoreMLSchema MPSOnnxSchema)
add_dependencies(tools.mps-debug MPSCoreMLSchemaGenerated
                 MPSCoreMLNetworkLayersGenerated MPSOnnxSchemaGenerated)
