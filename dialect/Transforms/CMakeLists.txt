mps_list_families(families MPS_DECOMPOSITION)
list(TRANSFORM families APPEND .cpp)
list(TRANSFORM families PREPEND Decomposition/)

mps_add_room(MPSDialect
  USES dialect/Support dialect/IR dialect/Builder
  SOURCES
    Completion.cpp
    UpstreamOps.cpp
    Decomposition/Backpropagation.cpp
    Decomposition/Decompose.cpp
    Decomposition/StepLoop.cpp
    Decomposition/Windows.cpp
    ${families})
