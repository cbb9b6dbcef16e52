#include "tools/mps-debug/Measurement.h"

#include "dialect/IR/ShapeRules.h"
#include "dialect/IR/StructureOps.h"
#include "runtime/Io/Elements.h"
#include "tools/mps-debug/Weights.h"

using namespace mlir;

namespace mps::debug {

/// The parts of a complex number count as elements.
static TensorView getParts(const Tensor &tensor, int64_t &count) {
  TensorView view = tensor.view();
  count = static_cast<int64_t>(view.size()) * (isComplex(view.type) ? 2 : 1);
  return {getFacts(view.type).part, {&count, 1}, view.data};
}

static bool hasInfinity(const Tensor &tensor) {
  int64_t count = 0;
  TensorView parts = getParts(tensor, count);
  return isFloat(parts.type) && llvm::any_of(llvm::seq(count), [&](int64_t i) {
           return std::isinf(getElement(parts, i).real());
         });
}

/// Sets the fault to "overflow" where only declared precision has an infinity.
static Measurement measureValue(Value value, const Tensor &declared,
                                const Tensor &wide) {
  int64_t count = 0, wideCount = 0;
  TensorView narrow = getParts(declared, count),
             exact = getParts(wide, wideCount);
  Measurement result{value, declared.getSpec().str()};
  result.limit = static_cast<double>(getLargestFinite(narrow.type));
  double squaredError = 0, squaredNorm = 0;
  for (int64_t i = 0; i < count; ++i) {
    auto got = static_cast<double>(getElement(narrow, i).real());
    // A shape that depends on data may differ between the two.
    double want = count == wideCount
                      ? static_cast<double>(getElement(exact, i).real())
                      : got;
    result.nanCount += std::isnan(got);
    result.infinityCount += std::isinf(got);
    if (std::isfinite(got))
      result.largest = std::max(result.largest, std::abs(got));
    if (!std::isfinite(want))
      continue;
    result.largestWide = std::max(result.largestWide, std::abs(want));
    if (std::isinf(got))
      result.fault = "overflow";
    if (std::isfinite(got)) {
      squaredError += (got - want) * (got - want);
      squaredNorm += want * want;
    }
  }
  if (squaredError > 0)
    result.error = squaredNorm > 0 ? std::sqrt(squaredError / squaredNorm) : 1;
  return result;
}

/// Whether an input or a weight brings `op` an infinity, as a mask may.
static llvm::Expected<bool> isGivenInfinity(Operation *op,
                                            const Subject &subject) {
  for (Value input : getInputs(op)) {
    if (isVariable(input))
      input = getVariableIdentity(input);
    if (auto argument = dyn_cast<BlockArgument>(input)) {
      if (hasInfinity(subject.getArguments()[argument.getArgNumber()]))
        return true;
    } else if (isa<ConstantOp, VariableOp>(input.getDefiningOp())) {
      llvm::Expected<Tensor> weight = readHeldValue(input.getDefiningOp());
      if (!weight)
        return weight.takeError();
      if (hasInfinity(*weight))
        return true;
    }
  }
  return false;
}

/// Sets what depends on the op's operands: the fault, and what the op adds.
static llvm::Error relate(Measurement &own,
                          ArrayRef<const Measurement *> operands,
                          const Subject &subject, bool followsOverflow) {
  bool inheritsNan = false, inheritsInfinity = false;
  own.raisesRange = own.largest > 0;
  own.addedError = own.error;
  for (const Measurement *operand : operands) {
    inheritsNan |= operand->nanCount > 0;
    inheritsInfinity |= operand->infinityCount > 0;
    own.raisesRange &= own.getHeadroom() < operand->getHeadroom();
    own.addedError = std::min(own.addedError, own.error - operand->error);
  }
  if (inheritsInfinity && followsOverflow)
    own.fault = "";
  if (own.fault.empty() && own.infinityCount > 0 && !inheritsInfinity) {
    llvm::Expected<bool> isGiven =
        isGivenInfinity(own.value.getDefiningOp(), subject);
    if (!isGiven)
      return isGiven.takeError();
    own.fault = *isGiven ? "" : "infinity";
  }
  if (own.fault.empty() && own.nanCount > 0 && !inheritsNan)
    own.fault = "nan";
  return llvm::Error::success();
}

llvm::Expected<std::vector<Measurement>> measure(Subject &subject,
                                                 bool usesReference) {
  SmallVector<Value> floats =
      llvm::filter_to_vector(subject.getGraph().getValues(), [](Value value) {
        return !elementTypeOf(value).isInteger();
      });
  std::vector<Measurement> measurements;
  if (floats.empty())
    return measurements;
  llvm::Expected<Values> declared =
      subject.run(floats, {Precision::Declared, usesReference});
  if (!declared)
    return declared.takeError();
  llvm::Expected<Values> wide =
      subject.run(floats, {Precision::Wide, usesReference});
  if (!wide)
    return wide.takeError();

  DenseMap<Value, size_t> places;
  bool hasOverflowed = false;
  for (Value value : floats) {
    Measurement own = measureValue(value, declared->at(value), wide->at(value));
    SmallVector<const Measurement *> operands;
    for (Value input : getOrigins(value.getDefiningOp()))
      if (auto found = places.find(input); found != places.end())
        operands.push_back(&measurements[found->second]);
    if (llvm::Error error = relate(own, operands, subject, hasOverflowed))
      return error;
    hasOverflowed |= own.fault == "overflow";
    places[value] = measurements.size();
    measurements.push_back(std::move(own));
  }
  return measurements;
}

} // namespace mps::debug
