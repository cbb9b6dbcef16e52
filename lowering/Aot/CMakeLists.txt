target_sources(MPSLowering PRIVATE
  EntryObject.cpp
  ProgramBuilder.cpp
  StaticProgram.cpp
  WeightsFile.cpp)
