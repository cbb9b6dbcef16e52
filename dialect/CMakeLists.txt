add_library(MPSDialect STATIC)
mps_use_mlir(MPSDialect)

add_subdirectory(Support)
add_subdirectory(IR)
add_subdirectory(Survey)
add_subdirectory(Bytecode)
add_subdirectory(Package)
add_subdirectory(Model)
