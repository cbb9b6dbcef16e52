// The packed form of coded weights.

#ifndef MPS_KERNELS_MATMUL_CODESTRIPS_H
#define MPS_KERNELS_MATMUL_CODESTRIPS_H

#include "kernels/Primitive/Specs.h"
#include "kernels/Simd/CodeRoutines.h"
#include <string>

namespace mps {

class CodeStrips {
public:
  /// Throws unless the coding fits the matrix. Integers are packed for the
  /// given routines.
  CodeStrips(const WeightCoding &coding, int64_t depth, int64_t columns,
             const simd::IntegerRoutines *routines = nullptr);

  size_t getBytes() const;
  std::string getForm() const;
  simd::CodeFormat getFormat() const;
  int64_t getCount() const { return count; }
  /// The depth, up to the end of its last word.
  int64_t getPaddedDepth() const { return wordCount * getWordSteps(); }

  void pack(const void *operand, void *packed) const;
  simd::Strips get(const void *packed, int64_t first, int64_t wanted) const;
  /// For integers: whether any zero differs from the offset.
  bool needsRowSums(const void *packed) const;

private:
  int64_t getWordSteps() const { return 32 / coding.bits; }
  int64_t getPaletteCount() const;
  /// A code beyond its palette reads 0.
  int64_t getPalettePitch() const;
  void packColumn(const uint8_t *codes, std::byte *lane) const;
  void packParameters(const uint8_t *operand, int64_t column,
                      std::byte *lane) const;
  void listWords(std::byte *strip) const;

  WeightCoding coding;
  int64_t depth, columns, count, wordCount, blockCount = 1, stripBytes;
  int codeOffset = 0;
  bool hasWordList = false;
};

} // namespace mps

#endif // MPS_KERNELS_MATMUL_CODESTRIPS_H
