// Decides when each call runs and which memory each tensor lies in.

#ifndef MPS_LOWERING_SCHEDULE_STORAGEPLAN_H
#define MPS_LOWERING_SCHEDULE_STORAGEPLAN_H

#include "dialect/IR/Extent.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <deque>

namespace mps {

/// A block of memory. In-place updates pass it from one tensor to the next.
struct Storage {
  Extent bytes;
  /// The first and the last step that use it.
  size_t firstUse = 0, lastUse = 0;
  int64_t offset = 0;
  /// As sched.buffer names it.
  llvm::StringRef space = "arena";
  int64_t index = 0;
  mlir::TypedAttr weight;
};

struct Placement {
  Storage *storage = nullptr;
  /// In bytes, from the start of the storage.
  Extent offset;
  mlir::ShapedType type;

  bool isWhole() const;
};

struct PlannedStep {
  enum class Kind : uint8_t { Launch, Pack, Invoke, Copy };

  Kind kind;
  /// The call, or for a copy the op that needs it.
  mlir::Operation *op;
  llvm::SmallVector<Placement> operands;
  /// As in the runtime's Step.
  bool feedsNext = false;
};

class StoragePlan {
public:
  /// Plans a function whose kernels have been outlined.
  explicit StoragePlan(mlir::func::FuncOp function);

  llvm::ArrayRef<PlannedStep> getPrepareSteps() const {
    return llvm::ArrayRef(steps).take_front(firstRunStep);
  }
  llvm::ArrayRef<PlannedStep> getRunSteps() const {
    return llvm::ArrayRef(steps).drop_front(firstRunStep);
  }

  /// Whether a primitive receives this input once, in @prepare.
  bool isPacked(mlir::OpOperand &input) const;

  /// The first call that does the same on the same packed inputs. The
  /// two share a primitive.
  mlir::Operation *getFirstAlike(mlir::Operation *call) const {
    return firstAlike.lookup(call);
  }

  int64_t prepareArenaBytes = 0, runArenaBytes = 0;
  llvm::SmallVector<int64_t> constantBytes;
  /// What lies in the arena of @run, if only a run can lay that out.
  llvm::SmallVector<Storage *> openSlots;

private:
  void analyze();
  void findAlikeCalls();
  Placement allocate(mlir::Type type);
  Placement getPlacement(mlir::Value value) const;
  Placement copyToFresh(const Placement &source, mlir::Operation *op);
  void addStep(PlannedStep::Kind kind, mlir::Operation *op,
               llvm::SmallVector<Placement> operands);
  bool canUpdateInPlace(mlir::Operation *call, mlir::Value destination) const;
  void planCall(mlir::Operation *call);
  void planPacking(mlir::Operation *call);
  void planResults();
  bool canFeed(const PlannedStep &step, const PlannedStep &next) const;
  void linkChains();
  void assignOffsets();

  mlir::func::FuncOp function;
  /// What depends on the arguments, and so belongs to @run.
  llvm::DenseSet<mlir::Operation *> runOps;
  /// For a tensor that is no view, the last op to read it or a view of it.
  llvm::DenseMap<mlir::Value, mlir::Operation *> lastReaders;
  llvm::DenseSet<int64_t> stateArguments;
  llvm::DenseMap<mlir::Operation *, mlir::Operation *> firstAlike;

  std::deque<Storage> storages;
  llvm::DenseMap<mlir::Value, Placement> placements;
  std::vector<PlannedStep> steps;
  size_t firstRunStep = 0;
};

} // namespace mps

#endif // MPS_LOWERING_SCHEDULE_STORAGEPLAN_H
