target_sources(MPSDialect PRIVATE
  Dialects.cpp
  FusedOps.cpp
  Reduction.cpp
  StridedView.cpp)
