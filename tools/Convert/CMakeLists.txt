target_sources(MPSTools PRIVATE ConvertCommand.cpp)
