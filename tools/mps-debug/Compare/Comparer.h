// Holds each layer of a model against that of another form of it.

#ifndef MPS_TOOLS_MPS_DEBUG_COMPARE_COMPARER_H
#define MPS_TOOLS_MPS_DEBUG_COMPARE_COMPARER_H

#include "tools/Common/Running/Distance.h"
#include "tools/mps-debug/Graph.h"
#include "tools/mps-debug/Stepping/Stepper.h"

namespace mps::debug {

struct LayerDistance {
  Place place, counterpart;
  /// With all that the layers before it have added.
  Distance total;
  /// Given the other model's operands.
  Distance own;
};

/// The guide takes the other model's value at each layer that has a
/// counterpart.
class Comparer final : public Stepper {
public:
  struct Counterpart {
    Place place;
    SharedTensor tensor;
  };

  Comparer(const Graph &graph, EngineMaker makeEngine,
           llvm::DenseMap<mlir::Value, Counterpart> counterparts);

  /// In the order of the graph. A counterpart of another shape gives none.
  std::vector<LayerDistance> layers;

private:
  void settle(Step &step) override;
  void pass(mlir::Value value, Pair &pair) override;

  const Graph &graph;
  llvm::DenseMap<mlir::Value, Counterpart> counterparts;
  llvm::DenseSet<mlir::Value> absorbed;
};

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_COMPARE_COMPARER_H
