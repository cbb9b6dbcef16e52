#include "lowering/Codegen/EpilogueLoops.h"

#include "dialect/IR/ShapeRules.h"
#include "kernels/Primitive/Output.h"
#include "lowering/Codegen/ElementEmitter.h"
#include "lowering/Conversion/Scalar.h"
#include "lowering/Sched/Ops.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mps {

namespace {

class TileNest {
public:
  TileNest(func::FuncOp kernel, Block *block, BlockArgument sums,
           int64_t columns)
      : root(kernel.front().getTerminator()->getOperand(0)), sums(sums),
        columns(columns), emitter(block, kernel.getLoc(), space, buffers) {
    auto addBuffer = [&](Value tensor) {
      return block->addArgument(
          MemRefType::get(elementCountOf(tensor), elementTypeOf(tensor)),
          tensor.getLoc());
    };
    for (Value input : kernel.getArguments())
      if (input != sums)
        buffers.map(input, addBuffer(input));
    output = addBuffer(root);
    tile = addBuffer(sums);
    for (Value *argument :
         {&stride, &firstRow, &rowCount, &firstColumn, &columnCount})
      *argument = block->addArgument(IndexType::get(kernel.getContext()),
                                     kernel.getLoc());
    Shape matrix = {elementCountOf(sums) / columns, columns};
    loops = space.addLoops(matrix);
    position = linearize(loops, matrix);
  }

  /// Rows are innermost, so that what depends on the column alone, such as a
  /// bias, is read once.
  void emit() {
    Scalar count = wrap(columnCount);
    Scalar whole = count & -epilogueLanes;
    Value first = openLoop(whole, epilogueLanes);
    emitVector(first, epilogueLanes);
    emitter.leave();
    if (columns % epilogueLanes != 0) {
      // This loop makes one trip if the tile holds the last columns.
      openLoop(wrap(count) - whole, epilogueLanes);
      emitVector(whole, columns % epilogueLanes);
      emitter.leave();
    }
    func::ReturnOp::create(emitter.getBuilder());
  }

private:
  Scalar wrap(Value index) { return {emitter.getBuilder(), index}; }
  Value getConstant(int64_t value) {
    return arith::ConstantIndexOp::create(emitter.getBuilder(), value);
  }

  Value openLoop(Value end, int64_t step, bool vectorize = false) {
    auto loop = scf::ForOp::create(emitter.getBuilder(), getConstant(0), end,
                                   getConstant(step));
    if (vectorize)
      loop->setAttr(sched::vectorizeAttrName, UnitAttr::get(end.getContext()));
    emitter.enter(loop.getBody(), /*tripCount=*/1);
    return loop.getInductionVar();
  }

  void bind(const IndexExpr &loop, Value value) {
    if (!loop.terms.empty())
      emitter.bind(loop.terms.begin()->first, value);
  }

  /// `count` columns from the tile's column `first` on, in every row.
  void emitVector(Value first, int64_t count) {
    Value row = openLoop(rowCount, 1);
    bind(loops[0], wrap(firstRow) + wrap(row));
    Value lane = openLoop(getConstant(count), 1, /*vectorize=*/true);
    Scalar column = wrap(first) + wrap(lane);
    bind(loops[1], wrap(firstColumn) + column);
    Value source = wrap(row) * wrap(stride) + column;
    emitter.define(sums, position,
                   memref::LoadOp::create(emitter.getBuilder(), tile, source));
    Value element =
        emitter.emitElement(root, space.delinearize(position, shapeOf(root)));
    Value target = emitter.emitIndex(position);
    memref::StoreOp::create(emitter.getBuilder(), element, output, target);
    emitter.leave();
    emitter.leave();
  }

  Value root, sums;
  int64_t columns;
  IndexSpace space;
  IRMapping buffers;
  ElementEmitter emitter;
  Indices loops;
  IndexExpr position;
  Value output, tile, stride, firstRow, rowCount, firstColumn, columnCount;
};

} // namespace

void buildEpilogueLoops(func::FuncOp kernel) {
  auto facts =
      kernel->getAttrOfType<DenseI64ArrayAttr>(sched::epilogueAttrName);
  auto block = std::make_unique<Block>();
  TileNest(kernel, block.get(), kernel.getArgument(facts[0]), facts[1]).emit();
  kernel.front().erase();
  kernel.getBody().push_back(block.release());
  kernel.setType(FunctionType::get(kernel.getContext(),
                                   kernel.front().getArgumentTypes(), {}));
}

} // namespace mps
