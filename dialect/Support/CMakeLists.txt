mps_add_room(MPSDialect
  USES runtime/Io
  SOURCES
    Errors.cpp
    Files.cpp
    Nesting.cpp
    OutputFile.cpp
    Protobuf.cpp
    Rewriting.cpp
    Spelling.cpp
    TextCheck.cpp)
