// The discrete Fourier transform in O(n log n) at any length: radix 2, and for
// other lengths Bluestein's convolution with a chirp. It works in f64.

#include "kernels/Base/Rounding.h"
#include "kernels/Base/Threads.h"
#include "kernels/Primitive/Operations.h"

#include <algorithm>
#include <bit>
#include <complex>
#include <cstring>
#include <numbers>

namespace mps {

using Complex = std::complex<double>;

/// Without C's recovery of infinities, which costs a call for each product.
static Complex multiply(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(),
          a.real() * b.imag() + a.imag() * b.real()};
}

/// exp(-2 pi i * numerator / denominator). The C library's sine is not the same
/// on every CPU, so this sums the series from the nearest quarter turn.
static Complex getRoot(size_t numerator, size_t denominator) {
  size_t quarters = (4 * numerator + denominator / 2) / denominator;
  auto rest = static_cast<int64_t>(quarters * denominator - 4 * numerator);
  double angle = std::numbers::pi / 2 * static_cast<double>(rest) /
                 static_cast<double>(denominator);
  double sine = 1, cosine = 1;
  for (int n = 18; n > 0; n -= 2) {
    sine = 1 - sine * (angle * angle / (n * (n + 1)));
    cosine = 1 - cosine * (angle * angle / (n * (n - 1)));
  }
  Complex root(cosine, sine * angle);
  for (size_t i = 0; i < quarters % 4; ++i)
    root = {root.imag(), -root.real()};
  return root;
}

namespace {

class FourierTransform final : public Primitive {
public:
  FourierTransform(Lines lines, bool isInverse)
      : rowCount(lines.outer * lines.inner), length(lines.length),
        inner(lines.inner), paddedLength(std::has_single_bit(length)
                                             ? length
                                             : std::bit_ceil(2 * length - 1)),
        isInverse(isInverse),
        threadCount(
            static_cast<int>(std::min<size_t>(getThreadCount(), rowCount))) {
    for (size_t k = 0; k < paddedLength / 2; ++k)
      roots.push_back(getRoot(k, paddedLength));
    if (paddedLength != length)
      prepareChirp();
  }

  size_t getScratchBytes() const override {
    return threadCount * paddedLength * sizeof(Complex);
  }
  std::string describe() const override {
    return chirp.empty() ? "radix-2" : "bluestein";
  }

  void run(std::span<void *const> operands, void *scratch) const override {
    shareOut(rowCount, threadCount, [&](size_t begin, size_t end, int thread) {
      for (size_t row = begin; row < end; ++row) {
        size_t first = row / inner * length * inner + row % inner;
        transformRow(static_cast<const Stored *>(operands[0]) + first,
                     static_cast<Stored *>(operands[1]) + first,
                     static_cast<Complex *>(scratch) + thread * paddedLength);
      }
    });
  }

private:
  /// An input may have any alignment.
  struct [[gnu::packed]] Stored {
    float re, im;
  };

  void prepareChirp() {
    filter.resize(paddedLength);
    for (size_t k = 0, square = 0; k < length;
         square = (square + 2 * k++ + 1) % (2 * length)) {
      chirp.push_back(getRoot(square, 2 * length));
      filter[k] = filter[(paddedLength - k) % paddedLength] =
          std::conj(chirp[k]) / static_cast<double>(paddedLength);
    }
    transformPadded(filter.data());
  }

  void transformPadded(Complex *x) const {
    for (size_t i = 1, reversed = 0; i < paddedLength; ++i) {
      reversed ^= paddedLength - (paddedLength >> (std::countr_zero(i) + 1));
      if (i < reversed)
        std::swap(x[i], x[reversed]);
    }
    for (size_t half = 1; half < paddedLength; half *= 2) {
      size_t rootStep = paddedLength / (2 * half);
      for (size_t start = 0; start < paddedLength; start += 2 * half) {
        for (size_t k = 0; k < half; ++k) {
          Complex odd = multiply(x[start + half + k], roots[k * rootStep]);
          x[start + half + k] = x[start + k] - odd;
          x[start + k] += odd;
        }
      }
    }
  }

  /// An inverse transform is a forward one between two conjugations.
  void transformRow(const Stored *input, Stored *output, Complex *x) const {
    double sign = isInverse ? -1 : 1;
    for (size_t k = 0; k < length; ++k)
      x[k] = {input[k * inner].re, sign * input[k * inner].im};
    if (chirp.empty()) {
      transformPadded(x);
    } else {
      std::transform(chirp.begin(), chirp.end(), x, x, multiply);
      std::fill(x + length, x + paddedLength, Complex());
      transformPadded(x);
      for (size_t k = 0; k < paddedLength; ++k)
        x[k] = std::conj(multiply(x[k], filter[k]));
      transformPadded(x);
      for (size_t k = 0; k < length; ++k)
        x[k] = multiply(std::conj(x[k]), chirp[k]);
    }
    for (size_t k = 0; k < length; ++k)
      output[k * inner] = {roundToFloat(x[k].real()),
                           roundToFloat(sign * x[k].imag())};
  }

  size_t rowCount, length, inner, paddedLength;
  bool isInverse;
  int threadCount;
  std::vector<Complex> roots, chirp, filter;
};

} // namespace

std::unique_ptr<Primitive> create(const FourierSpec &spec, CodeLimits) {
  return std::make_unique<FourierTransform>(spec.lines, spec.isInverse);
}

} // namespace mps
