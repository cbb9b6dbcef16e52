// The compiled form of control flow: which segment runs next, and on what.
//
// A segment is a stretch of the graph without control flow. All computing is
// done by segments; a flow only hands whole tensors from one to another.

#ifndef MPS_RUNTIME_CORE_FLOW_H
#define MPS_RUNTIME_CORE_FLOW_H

#include "runtime/Io/Tensor.h"

namespace mps {

struct FlowStep {
  enum class Kind : uint8_t {
    /// Runs segment `index`.
    Segment,
    /// Runs routine `index`.
    Call,
    Return,
    /// Moves the inputs to the outputs, all at once, and goes to step `index`.
    Jump,
    /// Goes to step `index` if the input is zero.
    JumpUnless,
    /// Of an index, a bound and a step: goes to step `index` unless the index
    /// is below the bound.
    JumpUnlessBelow,
    /// Of the same three: gives the next index, or else the bound.
    Advance,
    /// Joins two vectors.
    Append,
    /// Gives variable `index`, which takes the input if it is still unset.
    Persist,
    /// Fails unless the input has `shape`.
    CheckShape,
  };

  /// Throws std::invalid_argument if the step cannot take an input of `spec`.
  void checkInput(const TensorSpec &spec) const;

  Kind kind = Kind::Return;
  size_t index = 0;
  /// Registers, each of which names a tensor.
  std::vector<size_t> inputs, outputs;
  /// A negative extent allows any.
  std::vector<int64_t> shape;
  /// How a message about this step begins.
  std::string origin;
  MPS_FIELDS(kind, index, inputs, outputs, shape, origin)
};

/// A function. Its arguments are its first registers. A register is written by
/// an earlier step than any that reads it.
struct Routine {
  std::vector<FlowStep> steps;
  size_t registerCount = 0;
  MPS_FIELDS(steps, registerCount)
};

struct Flow {
  /// Throws std::runtime_error if `call` cannot be made within `depth` others.
  void checkDepth(const FlowStep &call, size_t depth) const;

  /// The first is the entry. It ends in a segment that gives all its results.
  std::vector<Routine> routines;
  size_t variableCount = 0;
  size_t maxCallDepth = 0;
  MPS_FIELDS(routines, variableCount, maxCallDepth)
};

} // namespace mps

#endif // MPS_RUNTIME_CORE_FLOW_H
