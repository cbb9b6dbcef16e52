target_sources(MPSDialect PRIVATE Export.cpp PortableForm.cpp)
