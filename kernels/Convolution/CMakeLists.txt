target_sources(MPSKernels PRIVATE
  Convolution.cpp
  OverlapAdd.cpp
  TapSum.cpp
  Unfolding.cpp
  Winograd.cpp)
