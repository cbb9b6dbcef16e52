target_sources(MPSLowering PRIVATE
  BindShapes.cpp
  FoldIntegers.cpp
  IsolateEntry.cpp
  RemoveEmptyTensors.cpp
  RemoveVariables.cpp
  WidenPrecision.cpp)
