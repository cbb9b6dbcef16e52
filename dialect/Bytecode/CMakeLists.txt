target_sources(MPSDialect PRIVATE DialectEncoding.cpp)
