// MLIR, LLVM and protobuf are not instrumented, yet share inline code with us.
// Memory that our copy of an allocator or a container poisons, theirs would use
// without unpoisoning it.

// NOLINTNEXTLINE(*-identifier-naming, *-reserved-identifier): ASan's name.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0:"
         "allocator_may_return_null=1:handle_abort=1:malloc_context_size=12";
}

// libomp loses a team's bookkeeping when it outgrows it, a few kilobytes in
// all. Its frames have no names, so this also hides what is allocated directly
// in a parallel region.
// NOLINTNEXTLINE(*-identifier-naming, *-reserved-identifier): LSan's name.
extern "C" const char *__lsan_default_suppressions() {
  return "leak:libomp.so";
}
