target_sources(MPSLowering PRIVATE
  BuildLoops.cpp
  ConvertToLLVM.cpp
  ElementEmitter.cpp
  LaneWidener.cpp
  LegalizeTypes.cpp
  LoopPlan.cpp
  NarrowFloats.cpp
  VectorizeLoops.cpp)
