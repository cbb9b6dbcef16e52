# Builds the C example against an installed mps-cpu:
#   cmake -S examples -B build-example && cmake --build build-example
cmake_minimum_required(VERSION 3.16)
project(example C)

find_package(mps-cpu 0.1 REQUIRED)
add_executable(run_model run_model.c)
target_link_libraries(run_model PRIVATE mps-cpu::runtime)
