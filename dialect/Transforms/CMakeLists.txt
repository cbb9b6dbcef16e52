mps_list_families(families MPS_DECOMPOSITION)
list(TRANSFORM families APPEND .cpp)
list(TRANSFORM families PREPEND Decomposition/)

target_sources(MPSDialect PRIVATE
  Completion.cpp
  UpstreamOps.cpp
  Decomposition/Backpropagation.cpp
  Decomposition/Decompose.cpp
  Decomposition/Windows.cpp
  ${families})
