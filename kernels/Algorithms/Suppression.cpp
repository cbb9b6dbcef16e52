// Non-maximum suppression.

#include "kernels/Base/Layout.h"
#include "kernels/Primitive/Operations.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace mps {
namespace {

struct Interval {
  double low, high;

  double getLength() const { return high - low; }
  double getSharedLength(const Interval &other) const {
    return std::max(std::min(high, other.high) - std::max(low, other.low), 0.0);
  }
};

struct Candidate {
  Interval first, second;
  double area;
  int64_t label;
  float score;
  int32_t position;

  /// Intersection over union.
  double getOverlap(const Candidate &other) const {
    double shared = first.getSharedLength(other.first) *
                    second.getSharedLength(other.second);
    return shared / (area + other.area - shared);
  }
};

class Suppression final : public Primitive, SuppressionSpec {
public:
  explicit Suppression(const SuppressionSpec &spec) : SuppressionSpec(spec) {}

  size_t getScratchBytes() const override {
    return boxCount * sizeof(Candidate);
  }
  std::string describe() const override { return "greedy"; }
  void run(std::span<void *const> operands, void *scratch) const override;

private:
  Candidate readBox(std::span<void *const> operands, int64_t box) const;
  /// Moves the boxes to keep to the front, best first, and counts them.
  size_t select(std::span<Candidate> candidates) const;
};

} // namespace

/// Inputs may start at any byte.
template <typename T>
static T load(void *memory, int64_t index) {
  T value;
  std::memcpy(&value, advanceBytes(memory, index * sizeof(T)), sizeof(T));
  return value;
}

Candidate Suppression::readBox(std::span<void *const> operands,
                               int64_t box) const {
  auto readInterval = [&](int axis) -> Interval {
    double a = load<float>(operands[0], 4 * box + axis);
    double b = load<float>(operands[0], 4 * box + axis + 2);
    if (hasCenters)
      return {a - std::abs(b) / 2, a + std::abs(b) / 2};
    return a < b ? Interval{a, b} : Interval{b, a};
  };
  Candidate candidate{.first = readInterval(0),
                      .second = readInterval(1),
                      .score = NAN,
                      .position = static_cast<int32_t>(box % boxCount)};
  candidate.area = candidate.first.getLength() * candidate.second.getLength();
  for (int64_t label = 0; label < classCount; ++label) {
    auto score = load<float>(operands[1], box * classCount + label);
    if (std::isnan(candidate.score) || score > candidate.score) {
      candidate.score = score;
      candidate.label = label;
    }
  }
  if (classCount == 1)
    candidate.label = load<int64_t>(operands[2], box);
  return candidate;
}

size_t Suppression::select(std::span<Candidate> candidates) const {
  std::ranges::sort(candidates, {}, [](const Candidate &box) {
    return std::pair(-box.score, box.position);
  });
  size_t keptCount = 0;
  for (const Candidate &box : candidates) {
    auto suppresses = [&](const Candidate &better) {
      return (!isPerClass || better.label == box.label) &&
             better.getOverlap(box) > maxOverlap;
    };
    if (std::ranges::none_of(candidates.first(keptCount), suppresses))
      candidates[keptCount++] = box;
  }
  return keptCount;
}

void Suppression::run(std::span<void *const> operands, void *scratch) const {
  auto *candidates = static_cast<Candidate *>(scratch);
  for (int64_t image = 0; image < imageCount; ++image) {
    size_t count = 0;
    for (int64_t box = image * boxCount; box < (image + 1) * boxCount; ++box)
      if (Candidate candidate = readBox(operands, box);
          candidate.score >= minScore)
        candidates[count++] = candidate;
    count = select({candidates, count});

    int32_t *result = static_cast<int32_t *>(operands[3]) + image * boxCount;
    std::fill_n(result, boxCount, -1);
    std::ranges::transform(candidates, candidates + count, result,
                           &Candidate::position);
  }
}

std::unique_ptr<Primitive> create(const SuppressionSpec &spec, CodeLimits) {
  return std::make_unique<Suppression>(spec);
}

} // namespace mps
