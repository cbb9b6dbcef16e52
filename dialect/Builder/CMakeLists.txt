target_sources(MPSDialect PRIVATE
  GraphBuilder.cpp
  Term.cpp)
