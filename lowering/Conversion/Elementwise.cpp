#include "lowering/Conversion/Lowerings.h"
#include "lowering/Conversion/Transcendentals.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace mps {

namespace {

struct Row {
  StringLiteral mnemonic;
  LoweringTable::Formula formula;
  StringLiteral tosa = "";
};

} // namespace

using X = ArrayRef<Scalar>;

// A row without a formula takes floats only, and leaves them to TOSA.
static constexpr auto rows = std::to_array<Row>({
    {"negative", [](X x) { return -x[0]; }},
    {"square", [](X x) { return x[0] * x[0]; }},
    {"square_root", [](X x) { return sqrt(x[0]); }},
    {"reciprocal_square_root", nullptr, "tosa.rsqrt"},
    {"reciprocal", nullptr, "tosa.reciprocal"},
    {"exponent", [](X x) { return exp(x[0]); }},
    {"sin", nullptr, "tosa.sin"},
    {"cos", nullptr, "tosa.cos"},
    {"erf", [](X x) { return erf(x[0]); }},
    {"not", [](X x) { return !x[0]; }},
    {"add", [](X x) { return x[0] + x[1]; }, "tosa.add"},
    {"multiply", [](X x) { return x[0] * x[1]; }, "tosa.mul"},
    {"divide", [](X x) { return x[0] / x[1]; }},
    {"greater", [](X x) { return x[0] > x[1]; }, "tosa.greater"},
    {"cast", [](X x) { return x[0]; }},
});

void addElementwiseLowerings(LoweringTable &table) {
  for (const Row &row : rows)
    table.addElementwise(row.mnemonic, row.formula, row.tosa);
}

} // namespace mps
