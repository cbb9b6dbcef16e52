#include "dialect/Reference/Grid.h"

#include "dialect/Reference/Interpreter.h"

using namespace mlir;

namespace mps {

using Kind = Element::Kind;

static std::atomic<void (*)(size_t)> memoryCheck;

void setMemoryCheck(void (*check)(size_t)) { memoryCheck = check; }

void forEachIndex(ArrayRef<int64_t> shape,
                  function_ref<void(const Index &)> visit) {
  Index index(shape.size(), 0);
  for (int64_t left = ShapedType::getNumElements(shape); left > 0; --left) {
    visit(index);
    for (size_t axis = shape.size(); axis-- > 0;) {
      if (++index[axis] < shape[axis])
        break;
      index[axis] = 0;
    }
  }
}

Grid::Grid(Type tensorType)
    : type(cast<RankedTensorType>(tensorType)),
      kind(Element::getKind(type.getElementType())) {
  size_t wordCount = size() * (kind == Kind::Complex ? 2 : 1);
  if (auto *check = memoryCheck.load())
    check(wordCount * sizeof(double));
  if (kind <= Kind::Unsigned)
    integers = std::make_shared<std::vector<uint64_t>>(wordCount);
  else
    reals = std::make_shared<std::vector<double>>(wordCount);
}

bool Grid::contains(ArrayRef<int64_t> index) const {
  return llvm::all_of_zip(index, getShape(), [](int64_t i, int64_t extent) {
    return i >= 0 && i < extent;
  });
}

int64_t Grid::getOffset(ArrayRef<int64_t> index) const {
  ArrayRef<int64_t> shape = getShape();
  index = index.take_back(shape.size());
  int64_t offset = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    if (shape[axis] != 1)
      offset = offset * shape[axis] + index[axis];
  return offset;
}

Element Grid::atOffset(int64_t offset) const {
  switch (kind) {
  case Kind::Signed:
    return static_cast<int64_t>((*integers)[offset]);
  case Kind::Unsigned:
    return (*integers)[offset];
  case Kind::Real:
    return (*reals)[offset];
  case Kind::Complex:
    break;
  }
  return Element::Complex((*reals)[2 * offset], (*reals)[2 * offset + 1]);
}

Element Grid::atOrZero(ArrayRef<int64_t> index) const {
  return contains(index) ? at(index) : Element(0).to(getElementType());
}

template <typename Word>
static std::vector<Word> &
makeUnique(std::shared_ptr<std::vector<Word>> &words) {
  if (words.use_count() > 1)
    words = std::make_shared<std::vector<Word>>(*words);
  return *words;
}

void Grid::setAtOffset(int64_t offset, Element value) {
  if (kind != Kind::Real || value.getKind() != Kind::Real)
    value = value.to(getElementType());
  if (integers) {
    makeUnique(integers)[offset] = value.getBits();
  } else if (kind == Kind::Real) {
    makeUnique(reals)[offset] = value.real();
  } else {
    makeUnique(reals)[2 * offset] = value.real();
    (*reals)[2 * offset + 1] = value.complex().imag();
  }
}

Grid Grid::reshape(ArrayRef<int64_t> shape) const {
  Grid result = *this;
  result.type = type.clone(shape);
  return result;
}

Grid Grid::roundTo(Type elementType) const {
  if (integers)
    return *this;
  Grid result(RankedTensorType::get(getShape(), elementType));
  for (int64_t offset = 0, count = size(); offset < count; ++offset)
    result.setAtOffset(offset, atOffset(offset).roundTo(elementType));
  return result;
}

Grid generate(Value result, function_ref<Element(const Index &)> element) {
  Grid grid(result.getType());
  int64_t offset = 0;
  forEachIndex(grid.getShape(), [&](const Index &index) {
    grid.setAtOffset(offset++, element(index));
  });
  return grid;
}

} // namespace mps
