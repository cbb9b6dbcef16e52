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
           const Extent &columns)
      : root(kernel.front().getTerminator()->getOperand(0)), sums(sums),
        columns(columns), emitter(kernel, block, space) {
    for (BlockArgument input : kernel.getArguments())
      if (input != sums)
        emitter.addInput(input);
    output = emitter.addBuffer(root);
    tile = emitter.addBuffer(sums);
    for (Value *argument :
         {&stride, &firstRow, &rowCount, &firstColumn, &columnCount})
      *argument = block->addArgument(IndexType::get(kernel.getContext()),
                                     kernel.getLoc());
    Extents matrix = {floorDiv(sizeOf(sums), columns), columns};
    loops = space.addLoops(matrix);
    position = linearize(loops, matrix);
  }

  /// Rows are innermost, so that what depends on the column alone, such as a
  /// bias, is read once.
  void emit() {
    Scalar count = wrap(columnCount);
    Scalar whole = count & -epilogueLanes;
    Value first = openLoop(whole, epilogueLanes);
    emitVector(first, getConstant(epilogueLanes));
    emitter.leave();
    if (getContent(columns) % epilogueLanes != 0) {
      // This loop makes one trip if the tile holds the last columns.
      Value rest = wrap(count) - whole;
      openLoop(rest, epilogueLanes);
      emitVector(whole,
                 columns.isConstant()
                     ? getConstant(columns.getConstantPart() % epilogueLanes)
                     : rest);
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
      markForLanes(loop);
    emitter.enter(loop.getBody(), /*tripCount=*/1);
    return loop.getInductionVar();
  }

  void bind(const IndexExpr &loop, Value value) {
    if (!loop.terms.empty())
      emitter.bind(loop.terms.begin()->first, value);
  }

  /// `count` columns from the tile's column `first` on, in every row.
  void emitVector(Value first, Value count) {
    Value row = openLoop(rowCount, 1);
    bind(loops[0], wrap(firstRow) + wrap(row));
    Value lane = openLoop(count, 1,
                          /*vectorize=*/getConstantIntValue(count).has_value());
    Scalar column = wrap(first) + wrap(lane);
    bind(loops[1], wrap(firstColumn) + column);
    Value source = wrap(row) * wrap(stride) + column;
    emitter.define(sums, position,
                   memref::LoadOp::create(emitter.getBuilder(), tile, source));
    Value element =
        emitter.emitElement(root, space.delinearize(position, extentsOf(root)));
    Value target = emitter.emitIndex(position);
    memref::StoreOp::create(emitter.getBuilder(), element, output, target);
    emitter.leave();
    emitter.leave();
  }

  Value root, sums;
  Extent columns;
  IndexSpace space;

  ElementEmitter emitter;
  Indices loops;
  IndexExpr position;
  Value output, tile, stride, firstRow, rowCount, firstColumn, columnCount;
};

} // namespace

void buildEpilogueLoops(func::FuncOp kernel) {
  auto facts = kernel->getAttrOfType<ArrayAttr>(sched::epilogueAttrName);
  auto block = std::make_unique<Block>();
  TileNest(kernel, block.get(),
           kernel.getArgument(cast<IntegerAttr>(facts[0]).getInt()),
           sched::getExtent(facts[1]))
      .emit();
  kernel.front().erase();
  kernel.getBody().push_back(block.release());
  kernel.setType(FunctionType::get(kernel.getContext(),
                                   kernel.front().getArgumentTypes(), {}));
}

} // namespace mps
