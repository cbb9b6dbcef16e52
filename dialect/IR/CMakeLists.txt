mps_add_room(MPSDialect
  USES kernels/Base dialect/Support
  SOURCES
    Attributes.cpp
    ConstantData.cpp
    ConvolutionGeometry.cpp
    Dialect.cpp
    ElementTypes.cpp
    Extent.cpp
    ExtentBounds.cpp
    Feature.cpp
    GraphOp.cpp
    PropertySlots.cpp
    ShapeRules.cpp
    Signature.cpp
    SliceGeometry.cpp
    Symbols.cpp
    Weights.cpp
    Window.cpp)

add_custom_target(MPSDialectGenerated)
add_dependencies(dialect.IR MPSDialectGenerated)
mps_tablegen(MPSDialectGenerated Base.td Dialect.h.inc -gen-dialect-decls)
mps_tablegen(MPSDialectGenerated Base.td Dialect.cpp.inc -gen-dialect-defs)
mps_tablegen(MPSDialectGenerated Attributes.td Enums.h.inc -gen-enum-decls)
mps_tablegen(MPSDialectGenerated Attributes.td Enums.cpp.inc -gen-enum-defs)
mps_tablegen(MPSDialectGenerated Attributes.td Attributes.h.inc -gen-attrdef-decls)
mps_tablegen(MPSDialectGenerated Attributes.td Attributes.cpp.inc -gen-attrdef-defs)
mps_tablegen(MPSDialectGenerated GraphOp.td GraphOp.h.inc -gen-op-interface-decls)
mps_tablegen(MPSDialectGenerated GraphOp.td GraphOp.cpp.inc -gen-op-interface-defs)

mps_list_families(families MPS_FAMILY)
foreach(family IN LISTS families)
  mps_tablegen(MPSDialectGenerated ${family}Ops.td ${family}Ops.h.inc -gen-op-decls)
  mps_tablegen(MPSDialectGenerated ${family}Ops.td ${family}Ops.cpp.inc -gen-op-defs)
  target_sources(dialect.IR PRIVATE ${family}Ops.cpp)
endforeach()
