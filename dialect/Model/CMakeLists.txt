target_sources(MPSDialect PRIVATE
  Completion.cpp
  GraphReader.cpp
  Model.cpp
  Registration.cpp
  Signature.cpp
  Text.cpp
  WeightBinding.cpp)
