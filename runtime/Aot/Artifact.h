// What mps-compile puts into a compiled model, beside the runtime that reads
// it.

#ifndef MPS_RUNTIME_AOT_ARTIFACT_H
#define MPS_RUNTIME_AOT_ARTIFACT_H

#include "runtime/Api/ApiModel.h"
#include "runtime/Core/Executable.h"
#include "runtime/Core/Flow.h"
#include "runtime/Core/Program.h"
#include "runtime/Core/SizeRules.h"

#include <array>

namespace mps {

/// Opens a weights file. Each weight follows on a multiple of 64 bytes. This
/// layout is frozen.
struct WeightsHeader {
  std::array<char, 8> magic = {'M', 'P', 'S', 'W', 'G', 'H', 'T', 'S'};
  uint64_t version = 1;
  uint64_t fileBytes = 0;
  uint64_t reserved = 0;
  /// Of the program and its weights.
  std::array<char, 32> fingerprint{};
};
static_assert(sizeof(WeightsHeader) == 64);

struct WeightPlace {
  uint64_t offset = 0;
  uint64_t byteCount = 0;
  MPS_FIELDS(offset, byteCount)
};

struct WeightsDescription {
  std::string fileName;
  uint64_t fileBytes = 0;
  std::string fingerprint;
  std::vector<WeightPlace> places;
  MPS_FIELDS(fileName, fileBytes, fingerprint, places)
};

/// A segment, compiled for one set of shapes or for any size.
struct LinkedProgram {
  Program program;
  /// For each of the program's weights, its index in the weights file.
  std::vector<size_t> weights;
  SizeRules sizes;
  SharingKeys keys;

  MPS_FIELDS(program, weights, sizes, keys)
};

struct LinkedCode {
  /// Has no routine if the model is one segment.
  Flow flow;
  /// For each segment, the programs that a run chooses from.
  std::vector<std::vector<LinkedProgram>> segments;
  MPS_FIELDS(flow, segments)
};

struct Artifact {
  std::string cpu;
  std::vector<std::string> requiredFeatures;
  bool isDeterministic = false;
  /// The loader's warning about guessed ops, if it had one.
  std::string guesses;
  ModelSignature signature;
  LinkedCode code;
  WeightsDescription weights;
  MPS_FIELDS(cpu, requiredFeatures, isDeterministic, guesses, signature, code,
             weights)
};

} // namespace mps

/// What a compiled model's NAME_open calls, with its serialised Artifact and
/// the kernels of one program after another.
extern "C" mps_status *mpsOpenArtifact(const mps_options *options,
                                       mps_model **model, const char *artifact,
                                       size_t artifactBytes,
                                       const mps::KernelFunction *kernels);

#endif // MPS_RUNTIME_AOT_ARTIFACT_H
