#ifndef MPS_TEST_UNIT_KERNELS_HARNESS_H
#define MPS_TEST_UNIT_KERNELS_HARNESS_H

#include "kernels/Primitive/Primitive.h"

#include <gtest/gtest.h>

namespace mps::test {

using Shape = std::vector<int64_t>;
using Floats = std::vector<float>;

/// Seeded values whose sums of products are exact in any order.
Floats smallIntegers(const Shape &shape, unsigned seed);

/// The coordinates of the element at a row-major position.
Shape unflatten(int64_t position, const Shape &shape);

/// The row-major position of an element. Axes of extent 1 broadcast.
int64_t flatten(const Shape &index, const Shape &shape);

inline Contraction makeContraction(Shape input, Shape weights, Shape sums) {
  return {{.shape = std::move(input)},
          {.shape = std::move(weights)},
          std::move(sums)};
}

/// Runs a contraction or a softmax as a harsh caller would: with misaligned
/// inputs, packed inputs destroyed after packing, and rubbish in the result and
/// the scratch. Fails the test if either is overrun.
Floats runPrimitive(const PrimitiveSpec &spec,
                    const std::vector<Floats> &inputs, CodeLimits limits = {});

/// One way to run a primitive. While it lives, it is the way that is taken.
class Route {
public:
  /// Our kernels on each instruction set, deterministic or not, and oneDNN.
  static constexpr int count = 6;
  explicit Route(int index);
  ~Route();
  Route(const Route &) = delete;
  Route &operator=(const Route &) = delete;

  CodeLimits limits;
};

/// Checks the exact result on each route, with each choice of packed inputs and
/// of the weights' type, and through an epilogue.
void expectResult(const PrimitiveSpec &spec, const std::vector<Floats> &inputs,
                  const Floats &expected);

/// Seeded values from -1 to 1, whose sums depend on their order.
Floats fractions(const Shape &shape, unsigned seed);

/// Checks that deterministic results have one set of bits on each instruction
/// set and thread count.
void expectSameBits(const PrimitiveSpec &spec,
                    const std::vector<Floats> &inputs);

/// Fails the test if oneDNN would run its reference loops.
void expectTunedCode(const PrimitiveSpec &spec);

} // namespace mps::test

#endif // MPS_TEST_UNIT_KERNELS_HARNESS_H
