mps_add_room(MPSLowering
  USES kernels/Primitive dialect/IR lowering/Sched lowering/Conversion
       lowering/Schedule
  SOURCES
    BuildLoops.cpp
    CanonicalizeNaNs.cpp
    ConvertToLLVM.cpp
    ElementEmitter.cpp
    EpilogueLoops.cpp
    InterleaveIterations.cpp
    LaneWidener.cpp
    LegalizeTypes.cpp
    LoopPlan.cpp
    NarrowFloats.cpp
    VectorizeLoops.cpp)
