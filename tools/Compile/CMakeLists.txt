target_sources(MPSTools PRIVATE CompileCommand.cpp Header.cpp Linker.cpp)
