target_sources(MPSKernels PRIVATE
  Softmax.cpp)
