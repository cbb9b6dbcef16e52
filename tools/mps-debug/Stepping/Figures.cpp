#include "tools/mps-debug/Stepping/Figures.h"

#include "kernels/Base/Threads.h"
#include "kernels/Simd/Routines.h"
#include "runtime/Io/Elements.h"
#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace mps::debug {

/// Converters write masks of -10,000 or less, to which a score is added.
static constexpr float maskLevel = -8192;
/// A block has as many vectors as a signed byte can count.
static constexpr size_t lanes = 16, blockSize = 127 * lanes,
                        blocksForThreads = 16;

using Floats = float __attribute__((vector_size(4 * lanes)));
using Ints = int32_t __attribute__((vector_size(4 * lanes)));

namespace {

struct Format {
  explicit Format(ElementType type)
      : smallestNormal(getSmallestNormal(type)),
        largest(static_cast<float>(getLargestFinite(type))),
        droppedBits(FLT_MANT_DIG - 1 - getFacts(type).fractionBits) {}

  float smallestNormal, largest;
  /// Of the fraction of an f32.
  int droppedBits;
};

struct alignas(64) Block {
  std::array<float, blockSize> own, guide, rounded;
};

} // namespace

Figures &Figures::operator+=(const Figures &other) {
  distance += other.distance;
  largest = std::max(largest, other.largest);
  for (auto count :
       {&Figures::nanCount, &Figures::infinityCount, &Figures::overflowCount,
        &Figures::guideNanCount, &Figures::maskedCount,
        &Figures::subnormalCount, &Figures::lostCount})
    this->*count += other.*count;
  squaredSubnormals += other.squaredSubnormals;
  squaredRounding += other.squaredRounding;
  return *this;
}

double Figures::getShare(double squares) const {
  return squares == 0
             ? 0
             : std::sqrt(squares / std::max(squares, distance.squaredWanted));
}

float getSmallestNormal(ElementType type) {
  return static_cast<float>(
      std::ldexp(getUlp(type, 0), getFacts(type).fractionBits));
}

/// `count` fills whole vectors. The sums are of elements times `scale`, which
/// keeps their squares within range. A comparison gives -1 for true.
#ifdef __x86_64__
__attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#endif
static void measureBlock(Block &block, size_t count, const Format &format,
                         float mask, float scale, Figures &figures) {
  const int32_t dropped = (1 << format.droppedBits) - 1;
  // Adding this leaves the bits that a subnormal has.
  const float shift = std::ldexp(format.smallestNormal, format.droppedBits);
  const float lostLevel =
      std::ldexp(format.smallestNormal, format.droppedBits + 5 - FLT_MANT_DIG);
  const Floats zero{};
  Floats errors{}, owns{}, guides{}, subnormals{}, roundings{}, largest{},
      peak{};
  // Each holds four counts of a byte.
  Ints faults{}, others{};
  for (size_t i = 0; i < count; i += lanes) {
    Floats exact = *reinterpret_cast<const Floats *>(&block.own[i]),
           guide = *reinterpret_cast<const Floats *>(&block.guide[i]);
    Floats size = __builtin_elementwise_abs(exact),
           guideSize = __builtin_elementwise_abs(guide);
    Ints bits = reinterpret_cast<Ints>(size <= FLT_MAX ? size : zero),
         isSubnormal = size < format.smallestNormal;
    bits =
        (bits + (dropped >> 1) + ((bits >> format.droppedBits) & 1 & dropped)) &
        ~dropped;
    Floats near =
        isSubnormal ? (size + shift) - shift : reinterpret_cast<Floats>(bits);
    Ints overflows = near > format.largest;
    near = overflows ? zero + INFINITY : (size <= FLT_MAX ? near : size);
    Floats own = __builtin_elementwise_copysign(near, exact);
    *reinterpret_cast<Floats *>(&block.rounded[i]) = own;

    Ints isMasked = (guide <= mask) & (own <= mask), isNan = own != own,
         isGuideNan = guide != guide;
    Ints counts = (near <= FLT_MAX) & (guideSize <= FLT_MAX) & ~isMasked;
    Ints isStray = ~(counts | isMasked | (own == guide) | (isNan & isGuideNan));
    isSubnormal &= size > 0;
    faults += (isNan & 1) + ((near == INFINITY) & ~isMasked & 1 << 8) +
              (overflows & ~isMasked & 1 << 16) + (isGuideNan & 1 << 24);
    others += (isMasked & 1) + (isSubnormal & 1 << 8) +
              (isSubnormal & (size < lostLevel) & 1 << 16) +
              (isStray & 1 << 24);
    size = overflows ? size : near;
    largest =
        ((size > largest) & (size <= FLT_MAX) & ~isMasked) ? size : largest;
    peak = ((guideSize > peak) & (guideSize <= FLT_MAX) & ~isMasked) ? guideSize
                                                                     : peak;

    own = counts ? own * scale : zero;
    guide = counts ? guide * scale : zero;
    exact = counts ? exact * scale : zero;
    errors += (own - guide) * (own - guide);
    owns += own * own;
    guides += guide * guide;
    roundings += (own - exact) * (own - exact);
    subnormals += isSubnormal ? exact * exact : zero;
  }

  double unscale = 1 / (static_cast<double>(scale) * scale);
  for (size_t lane = 0; lane < lanes; ++lane) {
    auto getCount = [](int32_t packed, int byte) -> size_t {
      return static_cast<uint32_t>(packed) >> (8 * byte) & 0xFF;
    };
    figures +=
        {{errors[lane] * unscale, owns[lane] * unscale, guides[lane] * unscale,
          peak[lane], 0, getCount(others[lane], 3)},
         largest[lane],
         getCount(faults[lane], 0),
         getCount(faults[lane], 1),
         getCount(faults[lane], 2),
         getCount(faults[lane], 3),
         getCount(others[lane], 0),
         getCount(others[lane], 1),
         getCount(others[lane], 2),
         subnormals[lane] * unscale,
         roundings[lane] * unscale};
  }
}

static size_t countParts(const Tensor &tensor) {
  return tensor.view().size() * (isComplex(tensor.getSpec().type) ? 2 : 1);
}

static void readParts(const Tensor &tensor, size_t first, size_t count,
                      float *target) {
  static const simd::Routines &routines =
      simd::getRoutines(InstructionSet::Any, false);
  ElementType part = getFacts(tensor.getSpec().type).part;
  if (isFloat(part) && isModelType(part) && !isStorageOnly(part)) {
    routines.widen(part, tensor.data() + first * getByteWidth(part),
                   static_cast<int64_t>(count), target);
    return;
  }
  for (size_t i = 0; i < count; ++i)
    target[i] = static_cast<float>(getElement(tensor.view(), first + i).real());
}

/// `rounded` may be null, or the elements of `own`.
static Figures measureAll(const Tensor &own, const Tensor &guide,
                          ElementType type, bool mayBeMask, float *rounded) {
  size_t total = countParts(own),
         blockCount = (total + blockSize - 1) / blockSize;
  // The order of the sums does not depend on the threads.
  std::vector<Figures> shares((blockCount + blocksForThreads - 1) /
                              blocksForThreads);
  Format format(type);
  float mask = mayBeMask ? maskLevel : NAN;
  auto measureShare = [&](size_t share, Block &block) {
    size_t end = std::min(total, (share + 1) * blocksForThreads * blockSize);
    for (size_t first = share * blocksForThreads * blockSize; first < end;
         first += blockSize) {
      size_t count = std::min(blockSize, end - first),
             padded = (count + lanes - 1) / lanes * lanes;
      for (auto [source, target] :
           {std::pair(&own, block.own.data()), {&guide, block.guide.data()}}) {
        readParts(*source, first, count, target);
        std::fill(target + count, target + padded, 0);
      }
      Figures figures;
      measureBlock(block, padded, format, mask, 1, figures);
      if (double size = std::max(figures.largest, figures.distance.peak);
          size > 0x1p40 || (size > 0 && size < 0x1p-40))
        measureBlock(block, padded, format, mask,
                     size > 1 ? 0x1p-80F : 0x1p100F, figures = {});
      figures.distance.count = count - figures.maskedCount;
      shares[share] += figures;
      if (rounded)
        std::copy_n(block.rounded.begin(), count, rounded + first);
    }
  };
  shareOut(std::ssize(shares), getThreadCount(),
           [&](int64_t begin, int64_t end, int) {
             Block block;
             for (int64_t share = begin; share < end; ++share)
               measureShare(share, block);
           });
  Figures figures;
  for (const Figures &share : shares)
    figures += share;
  return figures;
}

static bool isNarrow(ElementType type) {
  return getFacts(type).part == ElementType::F16 ||
         getFacts(type).part == ElementType::BF16;
}

std::shared_ptr<Tensor> widen(std::shared_ptr<Tensor> tensor) {
  const TensorSpec &spec = tensor->getSpec();
  if (!isNarrow(spec.type))
    return tensor;
  auto wide = std::make_shared<Tensor>(TensorSpec{
      isComplex(spec.type) ? ElementType::ComplexF32 : ElementType::F32,
      spec.shape});
  readParts(*tensor, 0, countParts(*tensor),
            reinterpret_cast<float *>(wide->data()));
  return wide;
}

Figures roundAndMeasure(std::shared_ptr<Tensor> &own, const Tensor &guide,
                        ElementType declared, bool mayBeMask) {
  if (!isNarrow(declared))
    return measure(*own, guide, mayBeMask);
  bool isShared = own.use_count() > 1;
  std::shared_ptr<Tensor> exact = own;
  if (isShared)
    own = std::make_shared<Tensor>(exact->getSpec());
  return measureAll(*exact, guide, getFacts(declared).part, mayBeMask,
                    reinterpret_cast<float *>(own->data()));
}

Figures measure(const Tensor &own, const Tensor &guide, bool mayBeMask) {
  return measureAll(own, guide, ElementType::F32, mayBeMask, nullptr);
}

std::shared_ptr<Tensor>
clearWhere(const Tensor &tensor, const std::function<bool(float)> &isCleared) {
  auto copy = std::make_shared<Tensor>(tensor.clone());
  if (getFacts(tensor.getSpec().type).part == ElementType::F32)
    std::replace_if(reinterpret_cast<float *>(copy->data()),
                    reinterpret_cast<float *>(copy->data()) +
                        countParts(tensor),
                    isCleared, 0);
  return copy;
}

} // namespace mps::debug
