mps_list_families(sources MPS_DECOMPOSITION)
list(TRANSFORM sources APPEND .cpp)
target_sources(MPSDialect PRIVATE
  Backpropagation.cpp
  Decompose.cpp
  Term.cpp
  Windows.cpp
  ${sources})
