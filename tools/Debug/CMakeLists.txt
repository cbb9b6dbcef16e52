add_library(MPSDebug STATIC
  Alignment.cpp
  Audit.cpp
  AuditPage.cpp
  Blame.cpp
  Diff.cpp
  Expose.cpp
  Extract.cpp
  Graph.cpp
  Measurement.cpp
  Subject.cpp
  Trace.cpp
  Variant.cpp
  Weights.cpp)
mps_use_mlir(MPSDebug)
target_link_libraries(MPSDebug PUBLIC MPSTools)
