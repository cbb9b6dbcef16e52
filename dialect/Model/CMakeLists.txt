target_sources(MPSDialect PRIVATE
  Deferral.cpp
  GraphReader.cpp
  Guesses.cpp
  Model.cpp)
