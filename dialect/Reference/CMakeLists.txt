mps_list_families(families MPS_REFERENCE)
list(TRANSFORM families APPEND .cpp)

target_sources(MPSDialect PRIVATE
  Boundary.cpp
  Element.cpp
  Evaluators.cpp
  Grid.cpp
  GridBytes.cpp
  Interpreter.cpp
  ${families})
