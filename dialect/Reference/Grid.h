// The reference's tensor.

#ifndef MPS_DIALECT_REFERENCE_GRID_H
#define MPS_DIALECT_REFERENCE_GRID_H

#include "dialect/IR/ShapeRules.h"
#include "dialect/Reference/Element.h"

namespace mps {

/// A position in a tensor.
using Index = llvm::SmallVector<int64_t, 8>;

/// Visits every position of `shape` in row-major order.
void forEachIndex(llvm::ArrayRef<int64_t> shape,
                  llvm::function_ref<void(const Index &)> visit);

/// Calls `work(begin, end)` on runs of `count` tasks, on several threads if the
/// tasks cost about `costEach` steps.
void shareTasks(int64_t count, int64_t costEach,
                llvm::function_ref<void(int64_t, int64_t)> work);

/// The position of the element at `offset`.
Index getIndexAt(llvm::ArrayRef<int64_t> shape, int64_t offset);

/// Copies are cheap: they share their elements until one is written to.
class Grid {
public:
  Grid() = default;
  /// All zeros. Throws std::bad_alloc if it does not fit in memory.
  explicit Grid(mlir::Type tensorType);

  /// From and to the layout of a buffer. Those of fewer than 8 bits may be
  /// read packed, lowest first.
  static Grid fromBytes(mlir::Type tensorType, llvm::ArrayRef<char> bytes);
  void toBytes(llvm::MutableArrayRef<char> bytes) const;

  mlir::RankedTensorType getType() const { return type; }
  mlir::Type getElementType() const { return type.getElementType(); }
  llvm::ArrayRef<int64_t> getShape() const { return type.getShape(); }
  int64_t size() const { return type.getNumElements(); }

  bool contains(llvm::ArrayRef<int64_t> index) const;
  int64_t getOffset(llvm::ArrayRef<int64_t> index) const;

  /// Broadcasts: extra leading entries are ignored, as are those on an axis of
  /// extent 1.
  Element at(llvm::ArrayRef<int64_t> index) const {
    return atOffset(getOffset(index));
  }
  Element atOffset(int64_t offset) const {
    return kind == Element::Kind::Real ? (*reals)[offset] : readOther(offset);
  }
  /// How far the offset moves with each step along `axis` of a tensor of
  /// `rank`, to which this one broadcasts.
  int64_t getPitch(int64_t axis, int64_t rank) const;
  /// Zero outside the tensor.
  Element atOrZero(llvm::ArrayRef<int64_t> index) const;
  /// The elements of a real float tensor, for the inner loops of contractions.
  llvm::ArrayRef<double> getReals() const { return *reals; }

  /// For a tensor that shares its elements with no other.
  llvm::MutableArrayRef<double> getWritableReals() { return *reals; }

  /// Converts as Element::to does.
  void set(llvm::ArrayRef<int64_t> index, Element value) {
    setAtOffset(getOffset(index), value);
  }
  void setAtOffset(int64_t offset, Element value);

  /// The same elements in another shape.
  Grid reshape(llvm::ArrayRef<int64_t> shape) const;
  /// The elements rounded to another float or complex type.
  Grid roundTo(mlir::Type elementType) const &;
  Grid roundTo(mlir::Type elementType) &&;

private:
  Element readOther(int64_t offset) const;

  mlir::RankedTensorType type;
  Element::Kind kind = Element::Kind::Real;
  /// Two for each complex number.
  std::shared_ptr<std::vector<double>> reals;
  std::shared_ptr<std::vector<uint64_t>> integers;
};

/// A tensor of the type of `result`, from a rule for each of its elements.
Grid generate(mlir::Value result,
              llvm::function_ref<Element(const Index &)> element);

/// The same on several threads, for a rule that changes nothing and cannot
/// fail.
Grid generateInParallel(mlir::Value result,
                        llvm::function_ref<Element(const Index &)> element);

/// The same for a rule that takes a run of elements along the last axis. It is
/// given the first one's position, and fills `run`.
Grid generateInRuns(
    mlir::Value result,
    llvm::function_ref<void(const Index &, llvm::MutableArrayRef<Element> run)>
        rule);

} // namespace mps

#endif // MPS_DIALECT_REFERENCE_GRID_H
