mps_list_families(families MPS_REFERENCE)
list(TRANSFORM families APPEND .cpp)

mps_add_room(MPSDialect
  USES kernels/Base dialect/Support dialect/IR dialect/Transforms
  SOURCES
    Boundary.cpp
    Element.cpp
    Evaluators.cpp
    Grid.cpp
    GridBytes.cpp
    Interpreter.cpp
    Products.cpp
    ${families})
