target_sources(MPSDialect PRIVATE Aliases.cpp ModelOps.cpp Survey.cpp)
