configure_file(Release.h.in Release.h @ONLY)
target_sources(MPSTools PRIVATE
  Console.cpp
  FatalErrors.cpp
  Loading.cpp
  Markup.cpp
  Options.cpp
  Timeout.cpp
  Tool.cpp)
