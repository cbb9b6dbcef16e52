// Products with coded weights, on numbers whose sums are exact in any order.

#include "kernels/Base/Buffer.h"
#include "kernels/Base/Layout.h"
#include "kernels/Base/Threads.h"
#include "kernels/Registry/Registry.h"
#include "test/unit/kernels/Harness.h"
#include <array>
#include <cmath>
#include <cstring>
#include <random>

namespace mps::test {
namespace {

using enum WeightCoding::Kind;
using Bytes = std::vector<uint8_t>;

Bytes drawBytes(int64_t count, unsigned end, unsigned seed) {
  std::mt19937 random(seed);
  Bytes bytes(count);
  for (uint8_t &byte : bytes)
    byte = random() % end;
  return bytes;
}

struct Product {
  int64_t rows, depth, columns;

  /// On each route and some thread counts. `term` gives one of a sum's
  /// products.
  template <typename Sum, typename Term>
  void expect(const WeightCoding &coding, void *input, Bytes codes,
              const Floats &parameters, Term term) const {
    std::vector<Sum> expected(rows * columns);
    for (int64_t i = 0; i < rows * columns; ++i)
      for (int64_t k = 0; k < depth; ++k)
        expected[i] +=
            term(i / columns * depth + k, i % columns, i % columns * depth + k);
    const auto *first = reinterpret_cast<const uint8_t *>(parameters.data());
    codes.insert(codes.end(), first, first + 4 * parameters.size());
    MatmulSpec spec{
        {{coding.kind == Integer ? ElementType::UI8 : ElementType::F32,
          {rows, depth}},
         {ElementType::UI8, {columns, depth}, /*isPacked=*/true},
         {rows, columns},
         0,
         coding},
        /*transposeLhs=*/false,
        /*transposeRhs=*/true};
    for (int index = 0; index < Route::count; ++index) {
      Route route(index);
      ScopedThreadCount threads(std::array{2, 3, 64, 1, 7, 2}[index]);
      std::unique_ptr<Primitive> primitive =
          createPrimitive(spec, route.limits);
      primitive->pack(std::vector<void *>{nullptr, codes.data()});
      Buffer scratch(primitive->getScratchBytes());
      std::vector<Sum> sums(rows * columns, -1);
      primitive->run(std::vector<void *>{input, nullptr, sums.data()},
                     scratch.data());
      ASSERT_EQ(sums, expected) << rows << "x" << depth << "x" << columns
                                << " by " << primitive->describe();
    }
  }
};

constexpr Product products[] = {{1, 32, 16},   {1, 1056, 150}, {5, 96, 7},
                                {31, 544, 81}, {2, 37, 33},    {1, 3, 20}};

TEST(Codes, ScaledByChannelAndByBlock) {
  for (Product p : products)
    for (int64_t bits : {4, 8})
      for (int64_t block : {p.depth, p.depth % 32 == 0 ? 32 : p.depth}) {
        Floats x = smallIntegers({p.rows, p.depth}, 1),
               parameters = smallIntegers({2, p.columns, p.depth / block}, 2);
        Bytes codes = drawBytes(p.columns * p.depth, 1 << bits, 3);
        for (bool hasZeros : {false, true})
          p.expect<float>(
              {Affine, bits, block, 0, ElementType::F32, hasZeros, 8}, x.data(),
              codes, parameters, [&](int64_t i, int64_t, int64_t w) {
                float zero = hasZeros
                                 ? parameters[parameters.size() / 2 + w / block]
                                 : 8;
                return x[i] * parameters[w / block] *
                       (static_cast<float>(codes[w]) - zero);
              });
      }
}

TEST(Codes, PalettesOfAnySize) {
  for (Product p : products)
    for (auto [size, group] : {std::pair<int64_t, int64_t>(2, p.columns),
                               {8, 1},
                               {16, 16},
                               {16, 4},
                               {64, p.columns},
                               {256, 16},
                               {256, 3}}) {
      Floats x = smallIntegers({p.rows, p.depth}, 1),
             palettes = smallIntegers({divideUp(p.columns, group), size}, 2);
      // This fills three bytes, and f16 still holds it.
      for (float &entry : palettes)
        entry *= 513;
      Bytes codes = drawBytes(p.columns * p.depth, size, 3);
      for (ElementType type : {ElementType::F32, ElementType::F16})
        p.expect<float>(
            {Palette, size <= 16 ? 4 : 8, group, size, type}, x.data(), codes,
            palettes, [&](int64_t i, int64_t column, int64_t w) {
              return x[i] * palettes[column / group * size + codes[w]];
            });
    }
}

TEST(Codes, IntegersAreExactAndNeverSaturate) {
  for (Product p :
       {products[1], products[2], products[3], products[4], {40, 4099, 48}})
    for (bool isExtreme : {false, true}) {
      Bytes x = drawBytes(p.rows * p.depth, 256, 1),
            codes = drawBytes(p.columns * p.depth, 256, 2),
            drawn = drawBytes(p.columns, 256, 3);
      Floats zeros(drawn.begin(), drawn.end());
      // Two such products overflow 16 bits, and the sums pass 2^24.
      for (Bytes *bytes : {&x, &codes})
        for (uint8_t &byte : *bytes)
          byte |= isExtreme ? 0xF0 : 0;
      if (isExtreme)
        zeros.assign(p.columns, 128);
      p.expect<int32_t>(
          {.kind = Integer, .hasZeros = true, .zero = 3}, x.data(), codes,
          zeros, [&](int64_t i, int64_t column, int64_t w) {
            return (x[i] - 3) * (codes[w] - static_cast<int>(zeros[column]));
          });
    }
}

TEST(Codes, SumsOfSmallCodesReachTheEdgeOfSixteenBits) {
  // With bytes of 255, two codes of 64 or four of 32 just fit.
  for (Product p : {products[1], products[3], products[4]})
    for (int size : {32, 33, 64, 65, -32, -33, -64, -65}) {
      Bytes x(p.rows * p.depth, 255), codes(p.columns * p.depth),
          drawn = drawBytes(p.columns * p.depth, 200, 1);
      // Most words hold only the next smaller size.
      for (size_t i = 0; i < codes.size(); ++i)
        codes[i] = 128 + (drawn[i] == 0 ? size : size - size % 2);
      p.expect<int32_t>({.kind = Integer, .hasZeros = true}, x.data(), codes,
                        Floats(p.columns, 128),
                        [&](int64_t i, int64_t, int64_t w) {
                          return x[i] * (codes[w] - 128);
                        });
    }
}

TEST(Codes, WordsOfEverySizeMeetTheirOwnBytes) {
  Product p{29, 1030, 40};
  Bytes x = drawBytes(p.rows * p.depth, 256, 1),
        codes = drawBytes(p.columns * p.depth, 256, 2),
        shifts = drawBytes(p.depth, 4, 3);
  for (size_t i = 0; i < codes.size(); ++i)
    codes[i] = 128 + ((codes[i] - 128) >> shifts[i % p.depth / 4]);
  p.expect<int32_t>({.kind = Integer, .hasZeros = true}, x.data(), codes,
                    Floats(p.columns, 128), [&](int64_t i, int64_t, int64_t w) {
                      return x[i] * (codes[w] - 128);
                    });
}

TEST(Codes, RowsAreRoundedBlockByBlock) {
  constexpr int64_t block = 32;
  for (Product p : {products[0], products[1], products[2], products[3]}) {
    // Each block's largest is 127, so that the others go to whole numbers.
    Floats x = fractions({p.rows, p.depth}, 1),
           scales = smallIntegers({p.columns, p.depth / block}, 2);
    for (size_t i = 0; i < x.size(); ++i)
      x[i] = i % block == 5 ? -127 : 100 * x[i];
    Bytes codes = drawBytes(p.columns * p.depth, 16, 3);
    p.expect<float>({.kind = Blocks, .bits = 4, .blockSize = block, .zero = 8},
                    x.data(), codes, scales,
                    [&](int64_t i, int64_t, int64_t w) {
                      return std::nearbyint(x[i]) * scales[w / block] *
                             static_cast<float>(codes[w] - 8);
                    });
  }
}

TEST(Codes, ProductsOfBF16) {
  MatmulSpec spec{.contraction = makeContraction({40, 70}, {70, 50}, {40, 50})};
  std::vector<Floats> inputs = {smallIntegers({40, 70}, 1),
                                smallIntegers({70, 50}, 2)};
  Floats expected(size_t{40} * 50);
  for (size_t i = 0; i < expected.size(); ++i)
    for (size_t k = 0; k < 70; ++k)
      expected[i] += inputs[0][i / 50 * 70 + k] * inputs[1][k * 50 + i % 50];
  spec.holdsBF16 = spec.contraction.weights.isPacked = true;
  spec.contraction.weights.type = ElementType::BF16;
  for (int index = 0; index < Route::count; ++index) {
    Route route(index);
    EXPECT_EQ(runPrimitive(spec, inputs, route.limits), expected);
  }
}

} // namespace

} // namespace mps::test
