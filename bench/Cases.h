// The primitives of real models, which the benchmark times and the tests share
// out.

#ifndef MPS_BENCH_CASES_H
#define MPS_BENCH_CASES_H

#include "kernels/Base/Buffer.h"
#include "kernels/Primitive/Specs.h"
#include <string>

namespace mps::bench {

std::vector<std::pair<std::string, PrimitiveSpec>> getPrimitiveCases();

/// The inputs and then the result. A softmax's are described as a
/// contraction's.
std::vector<ContractionInput> getOperands(const PrimitiveSpec &spec);

/// Seeded contents for one.
Buffer makeOperand(const ContractionInput &operand);

} // namespace mps::bench

#endif // MPS_BENCH_CASES_H
