target_sources(MPSLowering PRIVATE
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
