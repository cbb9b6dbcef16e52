mps_add_room(MPSDialect
  USES dialect/Support dialect/IR
  SOURCES
    CheckedBuilder.cpp
    Einsum.cpp
    FoldFormulas.cpp
    FoldIntegers.cpp
    Formulas.cpp
    GraphBuilder.cpp
    Term.cpp)
