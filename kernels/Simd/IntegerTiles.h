// Exact products of bytes. A target has the tile's `rows` and `strips`, and two
// functions that add to each lane the dot product of its four bytes: `dot`, of
// unsigned ones and codes less `codeOffset`; and `dotNibbles`, which takes two
// pairs of 4-bit codes and signed bytes. One with `listedRows` goes by a
// WordList, and has `dotMedium` and `dotSmall` for the words that allow them.

#ifndef MPS_KERNELS_SIMD_INTEGERTILES_H
#define MPS_KERNELS_SIMD_INTEGERTILES_H

#include "kernels/Simd/CodeRoutines.h"
#include "kernels/Simd/Vector.h"

namespace mps::simd {

inline constexpr int64_t sumsStride = maxStrips * stripColumns;

/// Applies an instruction of narrower registers to each part of its operands.
template <typename Register, typename Instruction, typename... Others>
MPS_INLINE StripWords applyInParts(Instruction instruction, StripWords first,
                                   Others... others) {
  constexpr size_t count = sizeof(StripWords) / sizeof(Register);
  struct Parts {
    Register of[count];
  } result;
#pragma unroll
  for (size_t i = 0; i < count; ++i)
    result.of[i] = instruction(__builtin_bit_cast(Parts, first).of[i],
                               __builtin_bit_cast(Parts, others).of[i]...);
  return __builtin_bit_cast(StripWords, result);
}

/// For a target that can only add pairs of 16-bit products, by `addPairs`.
/// Pairs of bytes would saturate.
template <typename Target>
MPS_INLINE StripWords dotInHalves(StripWords sums, StripWords bytes,
                                  StripWords codes) {
  auto low = __builtin_bit_cast(Vector<uint16_t, 32>, bytes);
  auto shifted =
      __builtin_bit_cast(Vector<int16_t, 32>,
                         __builtin_bit_cast(Vector<uint16_t, 32>, codes) << 8);
  auto toWords = [](auto halves) {
    return __builtin_bit_cast(StripWords, halves);
  };
  return sums + Target::addPairs(toWords(low & 0xFF), toWords(shifted >> 8)) +
         Target::addPairs(
             toWords(low >> 8),
             toWords(__builtin_bit_cast(Vector<int16_t, 32>, codes) >> 8));
}

template <typename Target>
concept GoesByList = requires { Target::listedRows; };

/// Adds the products of all words, in order of depth.
template <typename Target, int Rows, int Count>
MPS_INLINE void addWords(StripWords (&sums)[Rows][Count],
                         const IntegerProduct &product, const uint8_t *lhs,
                         const std::byte *words, const std::byte *ahead) {
  int64_t stripBytes = product.strips.bytesEach, lhsStride = product.lhsStride;
  for (int64_t k = 0, depth = product.depth; k < depth;
       k += 4, words += stripRowBytes, ahead += stripRowBytes) {
    StripWords codes[Count];
#pragma unroll
    for (int i = 0; i < Count; ++i)
      codes[i] = load<StripWords>(words + i * stripBytes);
    __builtin_prefetch(ahead, /*rw=*/0, /*locality=*/2);
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      StripWords bytes = load<uint32_t>(lhs + row * lhsStride + k);
#pragma unroll
      for (int i = 0; i < Count; ++i)
        sums[row][i] = Target::dot(sums[row][i], bytes, codes[i]);
    }
  }
}

/// The same for one strip, in the order of its WordList.
template <GoesByList Target, int Rows>
MPS_INLINE void addListedWords(StripWords (&sums)[Rows][1],
                               const IntegerProduct &product,
                               const uint8_t *lhs, const std::byte *words,
                               const std::byte *ahead) {
  const std::byte *list =
      words + product.strips.parametersOffset + 2 * stripRowBytes;
  auto [smallEnd, mediumEnd] = load<WordList>(list);
  int64_t i = 0, wordCount = product.depth / 4, lhsStride = product.lhsStride;
  struct Word {
    StripWords codes;
    const uint8_t *bytes;
  };
  auto getWord = [&](int64_t index) __attribute__((always_inline)) {
    int64_t k = load<uint32_t>(list + sizeof(WordList) + 4 * index);
    __builtin_prefetch(ahead + k * stripColumns, /*rw=*/0, /*locality=*/2);
    return Word{load<StripWords>(words + k * stripColumns), lhs + k};
  };
  auto getBytes = [&](const Word &word, int row) {
    return load<uint32_t>(word.bytes + row * lhsStride);
  };
  for (; i < smallEnd; i += 2) {
    Word first = getWord(i), second = getWord(i + 1);
#pragma unroll
    for (int row = 0; row < Rows; ++row)
      sums[row][0] =
          Target::dotSmall(sums[row][0], getBytes(first, row), first.codes,
                           getBytes(second, row), second.codes);
  }
  for (; i < mediumEnd; ++i) {
    Word word = getWord(i);
#pragma unroll
    for (int row = 0; row < Rows; ++row)
      sums[row][0] =
          Target::dotMedium(sums[row][0], getBytes(word, row), word.codes);
  }
  for (; i < wordCount; ++i) {
    Word word = getWord(i);
#pragma unroll
    for (int row = 0; row < Rows; ++row)
      sums[row][0] = Target::dot(sums[row][0], getBytes(word, row), word.codes);
  }
}

template <typename Target>
struct ExactTile {
  static constexpr int rows = [] {
    if constexpr (GoesByList<Target>)
      return Target::listedRows;
    else
      return Target::rows;
  }();
  static constexpr int strips = GoesByList<Target> ? 1 : Target::strips;

  template <int Rows, int Count>
  static void run(const IntegerProduct &product, int64_t firstRow,
                  int64_t firstStrip) {
    int64_t stripBytes = product.strips.bytesEach;
    const std::byte *words = product.strips.first + firstStrip * stripBytes;
    const std::byte *parameters = words + product.strips.parametersOffset;
    const uint8_t *lhs = product.lhs + firstRow * product.lhsStride;
    StripWords sums[Rows][Count];
#pragma unroll
    for (int i = 0; i < Rows * Count; ++i)
      sums[i / Count][i % Count] =
          load<StripWords>(parameters + i % Count * stripBytes);
    // Between them, the first tiles of a panel fetch the next.
    const std::byte *ahead =
        words + (product.strips.count + firstRow / rows % Count) * stripBytes;
    if constexpr (GoesByList<Target>)
      addListedWords<Target>(sums, product, lhs, words, ahead);
    else
      addWords<Target>(sums, product, lhs, words, ahead);
    auto *target = static_cast<uint32_t *>(product.sums) +
                   firstRow * sumsStride + firstStrip * stripColumns;
    if (const uint32_t *rowSums = product.rowSums) {
#pragma unroll
      for (int i = 0; i < Rows * Count; ++i)
        sums[i / Count][i % Count] -=
            rowSums[firstRow + i / Count] *
            load<StripWords>(parameters + stripRowBytes +
                             i % Count * stripBytes);
    }
#pragma unroll
    for (int i = 0; i < Rows * Count; ++i)
      store(target + i / Count * sumsStride + i % Count * stripColumns,
            sums[i / Count][i % Count]);
  }
};

/// It never fuses a multiply with an add, so that all targets agree.
template <typename Target>
struct BlockTile {
  static constexpr int rows = (Target::rows + 1) / 3, strips = Target::strips;

  template <int Rows, int Count>
  static void run(const IntegerProduct &given, int64_t firstRow,
                  int64_t firstStrip) {
    IntegerProduct product = given;
    const Strips &all = product.strips;
    const std::byte *words = all.first + firstStrip * all.bytesEach,
                    *parameters = words + all.parametersOffset;
    const uint8_t *lhs = product.lhs + firstRow * product.lhsStride,
                  *facts = lhs + product.depth;
    StripFloats totals[Rows][Count] = {};
    for (int64_t k = 0; k < product.depth; facts += sizeof(BlockFacts),
                 parameters += (all.hasZeros ? 2 : 1) * stripRowBytes) {
      StripWords sums[Rows][Count] = {};
      for (int64_t end = k + all.blockDepth; k < end;
           k += 8, words += stripRowBytes) {
#pragma unroll
        for (int i = 0; i < Count; ++i) {
          auto codes = load<StripWords>(words + i * all.bytesEach);
          __builtin_prefetch(words + (all.count + i) * all.bytesEach, /*rw=*/0,
                             /*locality=*/2);
#pragma unroll
          for (int row = 0; row < Rows; ++row) {
            const uint8_t *bytes = lhs + row * product.lhsStride + k;
            sums[row][i] = Target::dotNibbles(
                sums[row][i], codes & 0x0F0F0F0F, load<uint32_t>(bytes),
                codes >> 4 & 0x0F0F0F0F, load<uint32_t>(bytes + 4));
          }
        }
      }
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        const std::byte *own = parameters + i * all.bytesEach;
        __builtin_prefetch(own + all.count * all.bytesEach, /*rw=*/0,
                           /*locality=*/2);
        StripFloats zeros = all.hasZeros
                                ? load<StripFloats>(own + stripRowBytes)
                                : StripFloats(all.zero);
#pragma unroll
        for (int row = 0; row < Rows; ++row) {
          auto block = load<BlockFacts>(facts + row * product.lhsStride);
          totals[row][i] +=
              (convert<float>(__builtin_bit_cast(StripInts, sums[row][i])) -
               zeros * block.sum) *
              (load<StripFloats>(own) * block.scale);
        }
      }
    }
#pragma unroll
    for (int i = 0; i < Rows * Count; ++i)
      store(static_cast<float *>(product.sums) +
                (firstRow + i / Count) * sumsStride +
                (firstStrip + i % Count) * stripColumns,
            totals[i / Count][i % Count]);
  }
};

/// Covers the rest of the rows with ever lower tiles.
template <typename Tile, int Rows, int Count>
void coverRows(const IntegerProduct &product, int64_t row, int64_t strip) {
  for (; row + Rows <= product.rows; row += Rows)
    Tile::template run<Rows, Count>(product, row, strip);
  if constexpr (Rows > 1)
    coverRows<Tile, (Rows > 4 ? 4 : Rows / 2), Count>(product, row, strip);
}

template <typename Tile, int Count = Tile::strips>
void coverStrips(const IntegerProduct &product, int64_t strip = 0) {
  for (; strip + Count <= product.strips.count; strip += Count)
    coverRows<Tile, Tile::rows, Count>(product, 0, strip);
  if constexpr (Count > 1)
    coverStrips<Tile, Count / 2>(product, strip);
}

template <typename Target>
uint32_t sumBytes(const uint8_t *bytes, int64_t count) {
  uint32_t sum = 0;
  for (int64_t i = 0; i < count; ++i)
    sum += bytes[i];
  return sum;
}

template <typename Target>
void roundRow(const float *row, int64_t depth, int64_t blockDepth,
              uint8_t *target) {
  uint8_t *facts = target + depth;
  for (int64_t start = 0; start < depth;
       start += blockDepth, facts += sizeof(BlockFacts)) {
    // As integers, the magnitudes keep their order, and a NaN is the greatest.
    StripInts peaks = 0, sums = 0;
    for (int64_t k = start; k < start + blockDepth; k += stripColumns)
      peaks = __builtin_elementwise_max(peaks,
                                        load<StripInts>(row + k) & INT32_MAX);
    float scale = __builtin_bit_cast(float, __builtin_reduce_max(peaks)) / 127;
    bool isUsable = scale > 0 && scale < __builtin_inff();
    for (int64_t k = start; k < start + blockDepth; k += stripColumns) {
      // Adding this leaves no fraction.
      constexpr float shift = 0x1.8p23F;
      StripFloats steps =
          isUsable ? (load<StripFloats>(row + k) / scale + shift) - shift : 0;
      StripInts codes = __builtin_elementwise_min(
          __builtin_elementwise_max(convert<int32_t>(steps), StripInts(-127)),
          StripInts(127));
      sums += codes;
      store(target + k, convert<int8_t>(codes));
    }
    store(facts,
          BlockFacts{scale, static_cast<float>(__builtin_reduce_add(sums))});
  }
}

template <typename Target>
consteval IntegerRoutines makeIntegerRoutines(const char *name) {
  return {name,
          Target::codeOffset,
          GoesByList<Target>,
          [](const IntegerProduct &product) {
            coverStrips<ExactTile<Target>>(product);
          },
          sumBytes<Target>,
          roundRow<Target>,
          [](const IntegerProduct &product) {
            coverStrips<BlockTile<Target>>(product);
          }};
}

} // namespace mps::simd

#endif // MPS_KERNELS_SIMD_INTEGERTILES_H
