target_sources(MPSLowering PRIVATE
  EntryObject.cpp
  Header.cpp
  Linker.cpp
  ProgramBuilder.cpp
  StaticProgram.cpp
  WeightsFile.cpp)
