add_executable(mps-debug)
mps_use_mlir(mps-debug)
target_link_libraries(mps-debug PRIVATE MPSTools)

target_sources(mps-debug PRIVATE
  Alignment.cpp
  Audit.cpp
  AuditPage.cpp
  Blame.cpp
  Diff.cpp
  Expose.cpp
  Extract.cpp
  Graph.cpp
  Main.cpp
  Measurement.cpp
  Subject.cpp
  Trace.cpp
  Variant.cpp
  Weights.cpp)
