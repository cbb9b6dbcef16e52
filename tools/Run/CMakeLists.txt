target_sources(MPSTools PRIVATE
  Binding.cpp
  Comparison.cpp
  Execution.cpp
  Generation.cpp
  Inputs.cpp
  Inspection.cpp
  JitOptions.cpp
  ProfileReport.cpp
  Report.cpp
  RunCommand.cpp)
