target_sources(MPSTools PRIVATE ConvertCommand.cpp ExportOptions.cpp InputShapes.cpp)
