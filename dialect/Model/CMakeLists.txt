target_sources(MPSDialect PRIVATE
  Completion.cpp
  Deferral.cpp
  GraphReader.cpp
  Guesses.cpp
  Migration.cpp
  Model.cpp
  Registration.cpp
  Signature.cpp
  Text.cpp
  UpstreamOps.cpp
  Versioning.cpp
  WeightBinding.cpp)
