mps_add_room(MPSLowering
  USES kernels/Base kernels/Primitive runtime/Core dialect/IR lowering/Sched
       lowering/Conversion
  SOURCES
    Access.cpp
    CallTransposes.cpp
    ChooseLayouts.cpp
    Epilogues.cpp
    ExpandConcats.cpp
    FuseAttention.cpp
    FuseEpilogues.cpp
    FusionPlan.cpp
    IndexSpace.cpp
    MaskEpilogue.cpp
    OutlineKernels.cpp
    PlanMemory.cpp
    StoragePlan.cpp)
