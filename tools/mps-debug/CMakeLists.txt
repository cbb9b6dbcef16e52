add_executable(mps-debug)
target_link_libraries(mps-debug PUBLIC MPSUpstream MPSTools)

mps_add_room(mps-debug
  USES kernels/Base kernels/Simd runtime/Io dialect/Support dialect/IR dialect/Builder dialect/Formats
       dialect/Model lowering/Driver tools/Common
  SOURCES
    Alignment.cpp
    Blame.cpp
    Diff.cpp
    Expose.cpp
    Extract.cpp
    Graph.cpp
    Main.cpp
    Page.cpp
    SourceNames.cpp
    Subject.cpp
    Trace.cpp
    Variant.cpp
    Weights.cpp
    Audit/Auditor.cpp
    Audit/Causes.cpp
    Audit/Command.cpp
    Audit/Findings.cpp
    Audit/Hazards.cpp
    Audit/Judge.cpp
    Audit/Page.cpp
    Audit/Reports.cpp
    Audit/TinyConstants.cpp
    Compare/Command.cpp
    Compare/Comparer.cpp
    Compare/Matching.cpp
    Stepping/Figures.cpp
    Stepping/Layers.cpp
    Stepping/Masks.cpp
    Stepping/Piece.cpp
    Stepping/Stepper.cpp)
