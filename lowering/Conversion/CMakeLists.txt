mps_list_families(families MPS_CONVERSION)
list(TRANSFORM families APPEND .cpp)

mps_add_room(MPSLowering
  USES dialect/Support dialect/IR lowering/Sched
  SOURCES
    Boundary.cpp
    CodedProducts.cpp
    Codes.cpp
    Combiners.cpp
    ComplexScalar.cpp
    ConvertToLinalg.cpp
    DoubleMath.cpp
    Doubles.cpp
    Scalar.cpp
    TensorBuilder.cpp
    Transcendentals.cpp
    ${families})
