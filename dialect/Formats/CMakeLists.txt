mps_add_room(MPSDialect
  USES runtime/Io dialect/Support dialect/IR dialect/Builder
  SOURCES
    Export.cpp
    Migration.cpp
    PortableForm.cpp
    Registration.cpp
    Text.cpp
    Versioning.cpp
    WeightBinding.cpp
    Bytecode/Container.cpp
    Bytecode/Cursor.cpp
    Bytecode/DialectEncoding.cpp
    Bytecode/EntryScanner.cpp
    Bytecode/Scan.cpp
    Bytecode/ScanAttributes.cpp
    Bytecode/ScanOperations.cpp
    Bytecode/ScanTypes.cpp
    Bytecode/UnregisteredRecords.cpp
    Bytecode/Writer.cpp
    Package/Manifest.cpp
    Package/Package.cpp
    Package/PackageWriter.cpp
    Package/PlistScan.cpp
    Package/PortNames.cpp
    Package/ResourceFile.cpp
    Specialized/Dialects.cpp
    Specialized/FusedOps.cpp
    Specialized/Generalize.cpp
    Specialized/StridedView.cpp
    Survey/Aliases.cpp
    Survey/ModelOps.cpp
    Survey/Survey.cpp)

find_library(MPS_PLIST_LIBRARY plist-2.0 REQUIRED)
target_link_libraries(dialect.Formats PRIVATE ${MPS_PLIST_LIBRARY})
