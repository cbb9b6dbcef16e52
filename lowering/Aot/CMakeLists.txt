mps_add_room(MPSLowering
  USES runtime/Core runtime/Api runtime/Aot dialect/Support dialect/IR
       lowering/Driver
  SOURCES
    EntryObject.cpp
    Header.cpp
    Linker.cpp
    SegmentForms.cpp
    StaticProgram.cpp
    WeightsFile.cpp)
