mps_add_room(MPSLowering
  USES dialect/IR
  SOURCES
    KernelSymbols.cpp
    Ops.cpp)

add_custom_target(MPSSchedGenerated)
add_dependencies(lowering.Sched MPSSchedGenerated)
mps_tablegen(MPSSchedGenerated Dialect.td Dialect.h.inc -gen-dialect-decls)
mps_tablegen(MPSSchedGenerated Dialect.td Dialect.cpp.inc -gen-dialect-defs)
mps_tablegen(MPSSchedGenerated Primitives.td Primitives.h.inc -gen-attrdef-decls)
mps_tablegen(MPSSchedGenerated Primitives.td Primitives.cpp.inc -gen-attrdef-defs)
mps_tablegen(MPSSchedGenerated Ops.td Ops.h.inc -gen-op-decls)
mps_tablegen(MPSSchedGenerated Ops.td Ops.cpp.inc -gen-op-defs)
mps_tablegen(MPSSchedGenerated Passes.td Passes.h.inc -gen-pass-decls -name MPS)
