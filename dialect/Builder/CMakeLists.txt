mps_add_room(MPSDialect
  USES dialect/IR
  SOURCES
    FoldIntegers.cpp
    GraphBuilder.cpp
    Term.cpp)
