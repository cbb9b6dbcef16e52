target_sources(MPSDialect PRIVATE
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
target_link_libraries(MPSDialect PRIVATE ${MPS_ZIP_LIBRARY})
