target_sources(MPSDialect PRIVATE Errors.cpp Spelling.cpp)
