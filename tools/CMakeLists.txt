add_subdirectory(mps-opt)
