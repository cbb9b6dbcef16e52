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
    TextCheck.cpp
    Zip.cpp)

find_library(MPS_ZIP_LIBRARY zip REQUIRED)
target_link_libraries(dialect.Support PRIVATE ${MPS_ZIP_LIBRARY})
