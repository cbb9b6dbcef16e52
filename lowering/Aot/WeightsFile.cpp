#include "lowering/Aot/WeightsFile.h"

#include "runtime/Core/Archive.h"

using namespace llvm;

namespace mps {

WeightsDescription layOutWeights(const StaticProgram &compiled,
                                 StringRef fileName) {
  WeightsDescription description{fileName.str(), sizeof(WeightsHeader)};
  std::string contents = serialize(compiled.code);
  for (std::span<const char> bytes : compiled.weights) {
    uint64_t offset = alignTo(description.fileBytes, Buffer::alignment);
    description.places.push_back({offset, bytes.size()});
    description.fileBytes = offset + bytes.size();
    contents += getFingerprint({bytes.data(), bytes.size()});
  }
  description.fingerprint = getFingerprint(contents);
  return description;
}

void writeWeights(const StaticProgram &compiled,
                  const WeightsDescription &description, raw_ostream &os) {
  WeightsHeader header{.fileBytes = description.fileBytes};
  copy(description.fingerprint, header.fingerprint.begin());
  os.write(reinterpret_cast<const char *>(&header), sizeof(header));
  uint64_t written = sizeof(header);
  for (auto [bytes, place] : zip_equal(compiled.weights, description.places)) {
    os.write_zeros(place.offset - written).write(bytes.data(), bytes.size());
    written = place.offset + place.byteCount;
  }
}

} // namespace mps
