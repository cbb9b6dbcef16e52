mps_add_room(MPSDialect
  USES runtime/Io dialect/Support dialect/IR dialect/Transforms dialect/Formats
       dialect/Import
  SOURCES
    Deferral.cpp
    GraphReader.cpp
    Guesses.cpp
    Model.cpp)
