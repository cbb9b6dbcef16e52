add_custom_target(MPSScheduleGenerated)
add_dependencies(MPSLowering MPSScheduleGenerated)
mps_tablegen(MPSScheduleGenerated Ops.td Dialect.h.inc -gen-dialect-decls)
mps_tablegen(MPSScheduleGenerated Ops.td Dialect.cpp.inc -gen-dialect-defs)
mps_tablegen(MPSScheduleGenerated Ops.td Ops.h.inc -gen-op-decls)
mps_tablegen(MPSScheduleGenerated Ops.td Ops.cpp.inc -gen-op-defs)

target_sources(MPSLowering PRIVATE
  Access.cpp
  ArenaLayout.cpp
  CallTransposes.cpp
  ChooseLayouts.cpp
  ExpandConcats.cpp
  FuseEpilogues.cpp
  FusionPlan.cpp
  IndexSpace.cpp
  Ops.cpp
  OutlineKernels.cpp
  PlanMemory.cpp
  StoragePlan.cpp)
