target_sources(MPSDialect PRIVATE Survey.cpp)
