target_sources(MPSTools PRIVATE
  Binding.cpp
  Cases.cpp
  Comparison.cpp
  CompiledEngine.cpp
  EngineChoice.cpp
  Execution.cpp
  Generation.cpp
  Inputs.cpp
  Inspection.cpp
  JitOptions.cpp
  JUnit.cpp
  ProfileReport.cpp
  Report.cpp
  RunCommand.cpp)
