mps_add_room(MPSDialect
  USES dialect/IR
  SOURCES
    GraphBuilder.cpp
    Term.cpp)
