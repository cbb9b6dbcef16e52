target_sources(MPSDialect PRIVATE
  Dialects.cpp
  FusedOps.cpp
  Generalize.cpp
  StridedView.cpp)
