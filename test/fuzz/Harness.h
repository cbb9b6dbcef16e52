// What the fuzzers share. Each defines `fuzz` and `getFiles`.

#ifndef MPS_TEST_FUZZ_HARNESS_H
#define MPS_TEST_FUZZ_HARNESS_H

#include "test/fuzz/Mutators.h"
#include "llvm/ADT/ArrayRef.h"

namespace mps::fuzz {

struct File {
  llvm::StringLiteral name;
  Mutator mutate;
};

/// An input is the content of these files, in order, with `separator` between
/// them. A file of no bytes is absent.
llvm::ArrayRef<File> getFiles();
inline constexpr llvm::StringLiteral separator = "\n=next=\n";

/// Tries the input, whose files are in `folder`.
void fuzz(const std::string &folder);

/// Loads a model, and aborts if it is refused without its name.
void load(const std::string &path);

/// The steps of Model::load for one format, in a context that many inputs
/// share. Making one takes several times as long as reading a small model.
void loadGraph(const std::string &path);
void loadOnnx(const std::string &path);
void loadCoreML(const std::string &path);

} // namespace mps::fuzz

#endif // MPS_TEST_FUZZ_HARNESS_H
