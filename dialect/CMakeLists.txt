add_library(MPSDialect STATIC)
mps_use_mlir(MPSDialect)

add_subdirectory(Support)
add_subdirectory(IR)
add_subdirectory(Bytecode)
add_subdirectory(Model)
