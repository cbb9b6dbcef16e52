#include "dialect/Reference/Grid.h"

#include "dialect/Reference/Interpreter.h"
#include "kernels/Base/Threads.h"

using namespace mlir;

namespace mps {

using Kind = Element::Kind;

static std::atomic<void (*)(size_t)> memoryCheck;

void setMemoryCheck(void (*check)(size_t)) { memoryCheck = check; }

static void advance(Index &index, ArrayRef<int64_t> shape) {
  for (size_t axis = shape.size(); axis-- > 0 && ++index[axis] == shape[axis];)
    index[axis] = 0;
}

void forEachIndex(ArrayRef<int64_t> shape,
                  function_ref<void(const Index &)> visit) {
  Index index(shape.size(), 0);
  for (int64_t left = ShapedType::getNumElements(shape); left > 0;
       --left, advance(index, shape))
    visit(index);
}

Index getIndexAt(ArrayRef<int64_t> shape, int64_t offset) {
  Index index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; offset /= shape[axis])
    index[axis] = offset % shape[axis];
  return index;
}

void shareTasks(int64_t count, int64_t costEach,
                function_ref<void(int64_t, int64_t)> work) {
  constexpr double stepsPerThread = 100'000;
  if (count > 0)
    shareOut(count,
             chooseThreadCount(static_cast<double>(count) *
                                   static_cast<double>(costEach),
                               stepsPerThread),
             [&](int64_t begin, int64_t end, int) { work(begin, end); });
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
  Rounding round(cast<FloatType>(getPartType(elementType)));
  shareTasks(std::ssize(*reals), 4, [&](int64_t begin, int64_t end) {
    std::transform(reals->begin() + begin, reals->begin() + end,
                   result.reals->begin() + begin, round);
  });
  return result;
}

Grid generateInParallel(Value result,
                        function_ref<Element(const Index &)> element) {
  Grid grid(result.getType());
  ArrayRef<int64_t> shape = grid.getShape();
  shareTasks(grid.size(), 30, [&](int64_t begin, int64_t end) {
    Index index = getIndexAt(shape, begin);
    for (int64_t offset = begin; offset < end; ++offset, advance(index, shape))
      grid.setAtOffset(offset, element(index));
  });
  return grid;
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
