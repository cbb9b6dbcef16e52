target_sources(MPSDialect PRIVATE
  Manifest.cpp
  Package.cpp
  PackageWriter.cpp
  PlistScan.cpp
  ResourceFile.cpp)

find_library(MPS_PLIST_LIBRARY plist-2.0 REQUIRED)
target_link_libraries(MPSDialect PRIVATE ${MPS_PLIST_LIBRARY})
