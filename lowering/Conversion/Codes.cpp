#include "lowering/Conversion/Codes.h"

#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/MovementOps.h"
#include "dialect/IR/QuantizationOps.h"
#include "dialect/IR/StructureOps.h"

using namespace mlir;

namespace mps {

Codes Codes::of(Operation *op) {
  Type type = elementTypeOf(op->getResult(0));
  if (auto lookUp = dyn_cast<DequantizeLUTOp>(op))
    return {.codes = lookUp.getIndices(),
            .table = lookUp.getTable(),
            .blockCounts = lookUp.getFullTableShape().dropBack(2),
            .type = type};
  auto affine = cast<DequantizeOp>(op);
  return {affine.getInput(),
          affine.getScale(),
          affine.getZeroPoint(),
          nullptr,
          getBlockCounts(extentsOf(affine.getScale()), rankOf(affine),
                         affine.getAxis()),
          type};
}

Value stripReshapes(Value value) {
  while (auto reshape = value.getDefiningOp<ReshapeOp>())
    value = reshape.getInput();
  return value;
}

static bool onlyWidens(Operation *op) {
  if (!isa<CastOp>(op))
    return false;
  Type from = elementTypeOf(op->getOperand(0)),
       to = elementTypeOf(op->getResult(0));
  return (to.isF32() && getWideType(from).isF32()) ||
         (to.isSignedInteger(32) && from.isInteger() &&
          from.getIntOrFloatBitWidth() < 32);
}

std::optional<double> findNumber(Value value) {
  Operation *op = value.getDefiningOp();
  while (op && (isa<ReshapeOp>(op) || onlyWidens(op)))
    op = op->getOperand(0).getDefiningOp();
  auto constant = dyn_cast_if_present<ConstantOp>(op);
  auto splat =
      constant ? dyn_cast<SplatElementsAttr>(constant.getValue()) : nullptr;
  if (splat && isa<FloatType>(splat.getElementType()))
    return splat.getSplatValue<APFloat>().convertToDouble();
  if (splat && splat.getElementType().isInteger())
    return static_cast<double>(
        getInt64(splat.getSplatValue<APInt>(), splat.getElementType()));
  return std::nullopt;
}

/// Whether a few ops compute it from constants.
static bool isConstant(Value value) {
  constexpr size_t maxOpCount = 32;
  llvm::SetVector<Value> sources;
  sources.insert(value);
  for (size_t i = 0; i < sources.size(); ++i) {
    Operation *op = sources[i].getDefiningOp();
    if (!op || i == maxOpCount || !extentsOf(sources[i]).isConstant() ||
        sched::hasFormulas(op))
      return false;
    sources.insert_range(op->getOperands());
  }
  return true;
}

/// Gives each axis of `shape` its run of the parts. False if one would be cut.
static bool regroup(SmallVector<Shape> &axes, ArrayRef<int64_t> shape,
                    ArrayRef<int64_t> partExtents) {
  Shape parts;
  for (const Shape &axis : axes)
    parts.append(axis);
  ArrayRef<int64_t> rest = parts;
  axes.assign(shape.size(), {});
  for (auto [axis, extent] : llvm::zip(axes, shape)) {
    int64_t covered = 1;
    while (covered < extent && !rest.empty())
      covered *= partExtents[axis.emplace_back(rest.consume_front())];
    if (covered != extent)
      return false;
  }
  return true;
}

std::optional<CodedWeights>
CodedWeights::find(Value weights, int64_t columnAxis,
                   ArrayRef<int64_t> depthAxes,
                   function_ref<std::optional<Codes>(Operation *)> parse) {
  constexpr size_t maxViewCount = 8;
  SmallVector<Operation *> views;
  std::optional<Codes> codes;
  for (Operation *op = weights.getDefiningOp(); op && !(codes = parse(op));
       op = op->getOperand(0).getDefiningOp()) {
    if ((!isa<PermuteOp, ReshapeOp>(op) && !onlyWidens(op)) ||
        views.size() == maxViewCount)
      return std::nullopt;
    views.push_back(op);
  }
  if (!codes || !extentsOf(weights).isConstant() || sizeOf(weights) == 0 ||
      llvm::any_of(
          ArrayRef({codes->codes, codes->scale, codes->zero, codes->table}),
          [](Value value) { return value && !isConstant(value); }))
    return std::nullopt;

  CodedWeights found;
  found.source = *codes;
  SmallVector<Shape> axes;
  for (auto [extent, count] :
       llvm::zip(shapeOf(codes->codes), codes->blockCounts.toNumbers())) {
    axes.emplace_back();
    for (int64_t part : {count, extent / count}) {
      if (part != 1)
        axes.back().push_back(std::ssize(found.partExtents));
      found.partExtents.push_back(part);
    }
  }
  for (Operation *view : llvm::reverse(views)) {
    if (isa<PermuteOp>(view))
      axes = llvm::map_to_vector(
          *getAxes(view, view->getOperand(1), std::ssize(axes)),
          [&](int64_t axis) { return axes[axis]; });
    else if (!regroup(axes, shapeOf(view->getResult(0)), found.partExtents))
      return std::nullopt;
  }
  found.columnParts = axes[columnAxis];
  for (int64_t axis : depthAxes)
    found.depthParts.append(axes[axis]);
  if (sizeOf(weights) != found.getColumnCount() * found.getDepth())
    return std::nullopt;
  return found;
}

int64_t CodedWeights::count(ArrayRef<int64_t> parts) const {
  return llvm::product_of(
      llvm::map_range(parts, [&](int64_t part) { return partExtents[part]; }));
}

/// The parts at the end that are places in a block.
static ArrayRef<int64_t> getAlike(ArrayRef<int64_t> parts) {
  size_t count = 0;
  while (count < parts.size() && parts[parts.size() - 1 - count] % 2 == 1)
    ++count;
  return parts.take_back(count);
}

int64_t CodedWeights::countAlike(ArrayRef<int64_t> parts) const {
  return count(getAlike(parts));
}

static int64_t getEntryCount(const Codes &codes) {
  return elementCountOf(codes.table) /
         codes.blockCounts.getProduct().getConstantPart();
}

int64_t CodedWeights::getBits() const {
  // Codes of odd widths come in bytes, and one past a short palette still fits.
  return getBitWidth(elementTypeOf(source.codes)) <= 4 ||
                 (source.table && getEntryCount(source) < 16)
             ? 4
             : 8;
}

/// What makes a signed code an unsigned one.
static int64_t getOffset(const Codes &codes) {
  Type type = elementTypeOf(codes.codes);
  return type.isSignedInteger() ? int64_t{1} << (getBitWidth(type) - 1) : 0;
}

bool CodedWeights::suitsFloats() const {
  // Smaller weights are not worth a second form, and narrower ones leave the
  // vectors empty.
  constexpr int64_t minElements = 1024, minColumns = 8;
  if (getColumnCount() * getDepth() < minElements ||
      getColumnCount() < minColumns)
    return false;
  if (source.table)
    return getBlockDepth() == getDepth();
  // A fraction would not survive the offset.
  bool hasExactZeros = !source.zero || elementTypeOf(source.zero).isInteger() ||
                       getOffset(source) == 0;
  return hasExactZeros &&
         (getBlockDepth() == getDepth() || getBlockDepth() % 8 == 0);
}

bool CodedWeights::suitsIntegers() const {
  return !source.table && getBlockDepth() == getDepth() &&
         (!source.zero || elementTypeOf(source.zero).isInteger());
}

/// From [block..., entry] to a row for each position in the first `partCount`
/// parts of the matrix.
Value CodedWeights::arrange(LoweringBuilder &builder, Value blocks,
                            int64_t entryCount, size_t partCount) const {
  Shape parts = columnParts;
  parts.append(depthParts);
  parts.truncate(partCount);
  bool isOne = sizeOf(blocks) == entryCount;
  Shape kept = llvm::filter_to_vector(
      llvm::seq(std::ssize(partExtents)),
      [&](int64_t part) { return llvm::is_contained(parts, part); });
  Extents shape, whole;
  for (int64_t part : kept)
    shape.push_back(isOne || part % 2 == 1 ? 1 : partExtents[part]);
  Shape order;
  for (int64_t part : parts) {
    order.push_back(llvm::find(kept, part) - kept.begin());
    whole.push_back(partExtents[part]);
  }
  shape.push_back(entryCount);
  whole.push_back(entryCount);
  order.push_back(std::ssize(parts));
  return builder.broadcast(
      builder.permute(builder.reshape(blocks, shape), order), whole);
}

static Value toF32(LoweringBuilder &builder, Value value) {
  return builder.mapOperands(extentsOf(value), value, [&](ArrayRef<Scalar> x) {
    return x[0].to(builder.getF32Type());
  });
}

Value CodedWeights::spread(LoweringBuilder &builder, Value parameter) const {
  size_t partCount =
      columnParts.size() + depthParts.size() - getAlike(depthParts).size();
  return builder.reshape(
      arrange(builder, toF32(builder, parameter), 1, partCount),
      {getColumnCount(), getDepth() / getBlockDepth()});
}

static Value toBytes(TensorBuilder &builder, Value floats) {
  Extents shape = {sizeOf(floats), 4};
  Value bytes = builder.map(
      shape, builder.reshape(floats, {shape[0], 1}), [&](ArrayRef<Scalar> x) {
        Type word = builder.getI32Type();
        return (x[0].bitcast(word) >> (builder.index(1) * 8).to(word))
            .to(builder.getI8Type());
      });
  return builder.reshape(bytes, {shape.getProduct()});
}

std::pair<Value, sched::CodingAttr>
CodedWeights::build(LoweringBuilder &builder, StringRef kind,
                    ArrayRef<int64_t> shape, int64_t inputZero) const {
  auto offset = static_cast<double>(getOffset(source));
  Value codes = builder.mapOperands(
      extentsOf(source.codes), source.codes, [&](ArrayRef<Scalar> x) {
        return (x[0].to(getSi32(builder.getContext())) + offset)
            .to(builder.getI8Type());
      });
  Shape order = columnParts;
  order.append(depthParts);
  Shape present = order;
  llvm::sort(present);
  Extents parts;
  for (int64_t part : present)
    parts.push_back(partExtents[part]);
  for (int64_t &part : order)
    part = llvm::find(present, part) - present.begin();
  SmallVector<Value> pieces = {builder.reshape(
      builder.permute(builder.reshape(codes, parts), order), {sizeOf(codes)})};

  bool isInteger = kind == "integer";
  std::optional<double> zero = source.zero ? findNumber(source.zero) : 0;
  bool hasZeros =
      isInteger || !zero || *zero != std::trunc(*zero) || std::abs(*zero) > 256;
  if (source.table)
    pieces.push_back(toBytes(
        builder,
        arrange(builder, toF32(builder, source.table), getEntryCount(source),
                columnParts.size() - getAlike(columnParts).size())));
  else if (!isInteger)
    pieces.push_back(toBytes(builder, spread(builder, source.scale)));
  if (hasZeros) {
    Value zeros = source.zero ? spread(builder, source.zero)
                              : builder.splat({getColumnCount()},
                                              builder.getF32FloatAttr(0));
    pieces.push_back(toBytes(
        builder, builder.map(extentsOf(zeros), zeros, [&](ArrayRef<Scalar> x) {
          return x[0] + offset;
        })));
  }
  return {builder.concat(pieces, 0),
          builder.getAttr<sched::CodingAttr>(
              kind, builder.getDenseI64ArrayAttr(shape),
              isInteger ? 8 : getBits(),
              source.table ? countAlike(columnParts) : getBlockDepth(),
              source.table ? getEntryCount(source) : 0,
              isInteger ? builder.getF32Type() : source.type, hasZeros,
              hasZeros ? inputZero : static_cast<int64_t>(*zero + offset))};
}

} // namespace mps
