mps_add_room(MPSLowering
  USES dialect/Support dialect/IR dialect/Builder dialect/Transforms
       lowering/Sched
  SOURCES
    BindShapes.cpp
    IsolateEntry.cpp
    LoopRecurrences.cpp
    LowerControlFlow.cpp
    OutlineSegments.cpp
    RemoveVariables.cpp
    ShareHeads.cpp
    WidenPrecision.cpp)
