add_executable(mps-debug)
target_link_libraries(mps-debug PUBLIC MPSUpstream MPSTools)

mps_add_room(mps-debug
  USES runtime/Io dialect/Support dialect/IR dialect/Builder dialect/Formats
       dialect/Model lowering/Driver tools/Common
  SOURCES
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
