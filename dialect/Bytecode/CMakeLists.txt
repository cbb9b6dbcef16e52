target_sources(MPSDialect PRIVATE
  Container.cpp
  Cursor.cpp
  DialectEncoding.cpp
  EntryScanner.cpp
  Scan.cpp
  ScanAttributes.cpp
  ScanOperations.cpp
  ScanTypes.cpp
  UnregisteredRecords.cpp
  Writer.cpp)
