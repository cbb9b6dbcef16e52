// MLIR, LLVM and protobuf are not instrumented, yet share inline code with us.
// Memory that our copy of an allocator or a container poisons, theirs would use
// without unpoisoning it.

// NOLINTNEXTLINE(*-identifier-naming, *-reserved-identifier): ASan's name.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0:"
         "allocator_may_return_null=1:handle_abort=1:malloc_context_size=12";
}
