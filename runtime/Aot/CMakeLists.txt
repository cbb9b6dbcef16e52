target_sources(MPSRuntime PRIVATE
  CompiledModel.cpp)
