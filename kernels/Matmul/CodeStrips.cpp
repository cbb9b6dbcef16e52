#include "kernels/Matmul/CodeStrips.h"

#include "kernels/Base/Layout.h"
#include "kernels/Base/Threads.h"
#include "kernels/Primitive/Operations.h"
#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace mps {

using Kind = WeightCoding::Kind;
using simd::stripColumns;
using simd::stripRowBytes;

CodeStrips::CodeStrips(const WeightCoding &coding, int64_t depth,
                       int64_t columns, const simd::IntegerRoutines *routines)
    : coding(coding), depth(depth), columns(columns),
      count(divideUp(columns, stripColumns)) {
  require((coding.bits == 4 || coding.bits == 8) && coding.blockSize > 0,
          "codes of 4 or 8 bits, in blocks");
  wordCount = divideUp(depth, getWordSteps());
  int64_t parameterRows = 1;
  if (coding.kind == Kind::Integer && routines) {
    codeOffset = routines->codeOffset;
    hasWordList = routines->needsWordList;
    int64_t listBytes = int64_t{sizeof(simd::WordList)} + 4 * wordCount;
    parameterRows = 2 + (hasWordList ? divideUp(listBytes, stripRowBytes) : 0);
  }
  if (coding.kind == Kind::Affine || coding.kind == Kind::Blocks) {
    require(depth % coding.blockSize == 0 &&
                (coding.blockSize == depth || coding.blockSize % 8 == 0),
            "blocks of whole words");
    blockCount = depth / coding.blockSize;
    parameterRows = blockCount * (coding.hasZeros ? 2 : 1);
  }
  stripBytes = (wordCount + parameterRows) * stripRowBytes;
}

int64_t CodeStrips::getPaletteCount() const {
  return coding.kind == Kind::Palette ? divideUp(columns, coding.blockSize) : 0;
}

int64_t CodeStrips::getPalettePitch() const {
  return std::min(coding.paletteSize + 1, int64_t{1} << coding.bits);
}

size_t CodeStrips::getBytes() const {
  return count * stripBytes +
         floatBytes(getPaletteCount() * getPalettePitch() + simd::paletteReach);
}

std::string CodeStrips::getForm() const {
  std::string form = "codes";
  for (int64_t number : std::initializer_list<int64_t>{
           static_cast<int64_t>(coding.kind), coding.bits, coding.blockSize,
           coding.paletteSize, coding.hasZeros, coding.zero, depth, columns,
           codeOffset, hasWordList})
    form += " " + std::to_string(number);
  return form;
}

simd::CodeFormat CodeStrips::getFormat() const {
  int64_t span = 0;
  for (int64_t first = 0; first < columns && coding.kind == Kind::Palette;
       first += stripColumns) {
    int64_t last = std::min(first + stripColumns, columns) - 1;
    span = std::max(span,
                    (last / coding.blockSize - first / coding.blockSize + 1) *
                        getPalettePitch());
    // The strips repeat from here on.
    if ((first + stripColumns) % coding.blockSize == 0)
      break;
  }
  return {coding.bits, coding.rounding, span};
}

simd::Strips CodeStrips::get(const void *packed, int64_t first,
                             int64_t wanted) const {
  const auto *bytes = static_cast<const std::byte *>(packed);
  return {bytes + first * stripBytes,
          std::min(wanted, count - first),
          stripBytes,
          wordCount * stripRowBytes,
          blockCount == 1 ? getPaddedDepth() : coding.blockSize,
          coding.hasZeros,
          static_cast<float>(coding.zero),
          reinterpret_cast<const float *>(bytes + count * stripBytes)};
}

bool CodeStrips::needsRowSums(const void *packed) const {
  return get(packed, 0, 0).palettes[0] != 0;
}

void CodeStrips::packColumn(const uint8_t *codes, std::byte *lane) const {
  int64_t steps = getWordSteps();
  uint32_t offsets = codeOffset * 0x01010101U;
  for (int64_t k = 0; k < depth; k += steps, lane += stripRowBytes) {
    // The padding gives 0 once the offset is taken off.
    std::array<uint32_t, 2> words{offsets, 0};
    if (k + 8 <= depth)
      std::memcpy(words.data(), codes + k, 8);
    else
      std::memcpy(words.data(), codes + k, depth - k);
    uint32_t word =
        steps == 4 ? words[0] ^ offsets
                   : (words[0] & 0x0F0F0F0F) | (words[1] & 0x0F0F0F0F) << 4;
    std::memcpy(lane, &word, sizeof(word));
  }
}

static float readParameter(const uint8_t *parameters, int64_t index) {
  float value = 0;
  std::memcpy(&value, parameters + floatBytes(index), sizeof(value));
  return value;
}

void CodeStrips::packParameters(const uint8_t *operand, int64_t column,
                                std::byte *lane) const {
  const uint8_t *parameters = operand + columns * depth;
  auto append = [&](auto word) {
    std::memcpy(std::exchange(lane, lane + stripRowBytes), &word, 4);
  };
  if (coding.kind == Kind::Palette) {
    append(
        static_cast<uint32_t>(column / coding.blockSize * getPalettePitch()));
  } else if (coding.kind == Kind::Integer) {
    auto zero = static_cast<uint32_t>(
        static_cast<int32_t>(readParameter(parameters, column)));
    const uint8_t *codes = operand + column * depth;
    append(static_cast<uint32_t>(coding.zero) *
           (zero * static_cast<uint32_t>(depth) -
            std::accumulate(codes, codes + depth, 0U)));
    append(zero - codeOffset);
  } else {
    for (int64_t block = 0; block < blockCount; ++block)
      for (int64_t part = 0; part <= coding.hasZeros; ++part)
        append(readParameter(parameters,
                             (part * columns + column) * blockCount + block));
  }
}

/// Whether a sum of two products from each of these words stays within 16 bits,
/// in every column, whatever the bytes are.
template <typename... Words>
static bool fitsHalves(Words... words) {
  constexpr int limit = INT16_MAX / UINT8_MAX;
  int16_t worst = 0;
  for (int64_t i = 0; i < stripRowBytes; i += 2) {
    // This is twice the larger of the positive and the negative codes' sums.
    int reach = ((std::abs(words[i]) + std::abs(words[i + 1])) + ...) +
                std::abs(((words[i] + words[i + 1]) + ...));
    worst = std::max(worst, static_cast<int16_t>(reach));
  }
  return worst <= 2 * limit;
}

void CodeStrips::listWords(std::byte *strip) const {
  auto getWord = [&](uint32_t step) {
    return reinterpret_cast<const int8_t *>(strip) + step * stripColumns;
  };
  std::vector<uint32_t> steps, medium, large;
  for (uint32_t step = 0; step < getPaddedDepth(); step += 4) {
    if (!medium.empty() && fitsHalves(getWord(medium.back()), getWord(step))) {
      steps.insert(steps.end(), {medium.back(), step});
      medium.pop_back();
    } else {
      (fitsHalves(getWord(step)) ? medium : large).push_back(step);
    }
  }
  simd::WordList ends{static_cast<uint32_t>(steps.size()),
                      static_cast<uint32_t>(steps.size() + medium.size())};
  steps.insert(steps.end(), medium.begin(), medium.end());
  steps.insert(steps.end(), large.begin(), large.end());
  std::byte *list = strip + (wordCount + 2) * stripRowBytes;
  std::memcpy(list, &ends, sizeof(ends));
  std::ranges::copy(std::as_bytes(std::span(steps)), list + sizeof(ends));
}

void CodeStrips::pack(const void *operand, void *packed) const {
  const auto *bytes = static_cast<const uint8_t *>(operand);
  const uint8_t *parameters = bytes + columns * depth;
  bool hasShortPalettes =
      coding.kind == Kind::Palette && getPalettePitch() > coding.paletteSize;
  shareOut(count, getThreadCount(), [&](int64_t begin, int64_t end, int) {
    std::vector<uint8_t> limited(hasShortPalettes ? depth : 0);
    for (int64_t place = begin * stripColumns; place < end * stripColumns;
         ++place) {
      // The last strip is filled up with its last column.
      int64_t column = std::min(place, columns - 1);
      std::byte *lane = advanceBytes(packed, place / stripColumns * stripBytes +
                                                 place % stripColumns * 4);
      const uint8_t *codes = bytes + column * depth;
      std::transform(codes, codes + limited.size(), limited.begin(),
                     [&](uint8_t code) {
                       return std::min<int64_t>(code, coding.paletteSize);
                     });
      packColumn(hasShortPalettes ? limited.data() : codes, lane);
      packParameters(bytes, column, lane + wordCount * stripRowBytes);
    }
    for (int64_t strip = begin; strip < end && hasWordList; ++strip)
      listWords(advanceBytes(packed, strip * stripBytes));
  });

  auto *rest =
      reinterpret_cast<float *>(advanceBytes(packed, count * stripBytes));
  std::memset(rest, 0, getBytes() - count * stripBytes);
  for (int64_t palette = 0; palette < getPaletteCount(); ++palette)
    copyUnalignedFloats(parameters + floatBytes(palette * coding.paletteSize),
                        std::min(coding.paletteSize, getPalettePitch()),
                        rest + palette * getPalettePitch());
  for (int64_t column = 0; column < columns && coding.kind == Kind::Integer;
       ++column)
    if (readParameter(parameters, column) != static_cast<float>(codeOffset))
      rest[0] = 1;
}

} // namespace mps
