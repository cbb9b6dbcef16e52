target_sources(MPSLowering PRIVATE
  Access.cpp
  ArenaLayout.cpp
  CallTransposes.cpp
  ChooseLayouts.cpp
  ExpandConcats.cpp
  FuseEpilogues.cpp
  FusionPlan.cpp
  IndexSpace.cpp
  OutlineKernels.cpp
  PlanMemory.cpp
  StoragePlan.cpp)
