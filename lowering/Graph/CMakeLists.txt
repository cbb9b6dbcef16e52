target_sources(MPSLowering PRIVATE
  BindShapes.cpp
  FoldIntegers.cpp
  IsolateEntry.cpp
  RemoveVariables.cpp
  ShareHeads.cpp
  WidenPrecision.cpp)
