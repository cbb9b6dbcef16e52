mps_list_families(sources MPS_DECOMPOSITION)
list(TRANSFORM sources APPEND .cpp)
target_sources(MPSDialect PRIVATE Decompose.cpp Term.cpp ${sources})
