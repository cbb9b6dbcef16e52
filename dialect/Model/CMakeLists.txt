target_sources(MPSDialect PRIVATE Registration.cpp Signature.cpp)
