configure_file(Release.h.in Release.h @ONLY)

mps_add_room(MPSTools
  USES kernels/Base runtime/Io runtime/Api dialect/Support
       dialect/IR dialect/Formats dialect/Model lowering/Driver
  SOURCES
    Console.cpp
    ExportOptions.cpp
    FatalErrors.cpp
    ImageFile.cpp
    InputShapes.cpp
    Literal.cpp
    Loading.cpp
    Markup.cpp
    Options.cpp
    TensorFile.cpp
    Timeout.cpp
    Tool.cpp
    Running/Binding.cpp
    Running/Cases.cpp
    Running/Comparison.cpp
    Running/Distance.cpp
    Running/EngineChoice.cpp
    Running/Execution.cpp
    Running/Generation.cpp
    Running/Inputs.cpp
    Running/JitOptions.cpp
    Running/JUnit.cpp
    Running/ProfileReport.cpp
    Running/Report.cpp
    Running/Tolerances.cpp)
foreach(name IN ITEMS exif spng turbojpeg)
  find_library(MPS_${name}_LIBRARY ${name} REQUIRED)
  target_link_libraries(tools.Common PRIVATE ${MPS_${name}_LIBRARY})
endforeach()
