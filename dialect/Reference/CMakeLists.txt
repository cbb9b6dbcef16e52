mps_list_families(sources MPS_REFERENCE)
list(TRANSFORM sources APPEND .cpp)
target_sources(MPSDialect PRIVATE
  Boundary.cpp
  Element.cpp
  Grid.cpp
  GridBytes.cpp
  Interpreter.cpp
  Evaluators.cpp
  ${sources})
