#ifndef MPS_KERNELS_BASE_FIELDS_H
#define MPS_KERNELS_BASE_FIELDS_H

#include <tuple>

/// Lists a struct's fields, so that it can be stored or made into a key. The
/// list stops compiling when the struct gains a field that it lacks.
#define MPS_FIELDS(...)                                                        \
  auto getFields() {                                                           \
    auto &[__VA_ARGS__] = *this;                                               \
    return std::tie(__VA_ARGS__);                                              \
  }                                                                            \
  auto getFields() const { return std::tie(__VA_ARGS__); }

#endif // MPS_KERNELS_BASE_FIELDS_H
