target_sources(MPSTools PRIVATE ConvertCommand.cpp ExportOptions.cpp)
