mps_add_room(MPSLowering
  USES kernels/Primitive runtime/Core dialect/IR lowering/Sched lowering/Conversion
       lowering/Schedule
  SOURCES
    BuildLoops.cpp
    CanonicalizeNaNs.cpp
    ConvertToLLVM.cpp
    ElementEmitter.cpp
    EpilogueLoops.cpp
    FormulaEmitter.cpp
    InterleaveIterations.cpp
    LaneWidener.cpp
    LegalizeTypes.cpp
    LoopPlan.cpp
    NarrowFloats.cpp
    VectorizeLoops.cpp
    VectorizeReduction.cpp)
