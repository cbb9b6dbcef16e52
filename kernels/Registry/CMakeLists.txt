target_sources(MPSKernels PRIVATE
  Registry.cpp)
