target_sources(MPSKernels PRIVATE
  OneDnn.cpp
  OneDnnChoice.cpp
  OneDnnConvolution.cpp
  OneDnnMatmul.cpp
  OneDnnSoftmax.cpp
  OneDnnThreads.cpp)
