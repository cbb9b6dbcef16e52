// Changes that mostly keep a file's syntax, and so reach the code behind it.

#ifndef MPS_TEST_FUZZ_MUTATORS_H
#define MPS_TEST_FUZZ_MUTATORS_H

#include <random>
#include <string>

namespace mps::fuzz {

using Random = std::mt19937_64;
using Mutator = void (*)(std::string &content, Random &random);

/// libFuzzer's own changes.
void mutateBytes(std::string &content, Random &random);
/// Mostly keeps the size, on which the offsets in the file depend.
void mutateInPlace(std::string &content, Random &random);
/// Changes a number, word or line of text.
void mutateTokens(std::string &content, Random &random);
/// Changes a field of a Protocol Buffers message, at any depth.
void mutateMessage(std::string &content, Random &random);

} // namespace mps::fuzz

#endif // MPS_TEST_FUZZ_MUTATORS_H
