#include "dialect/Reference/Grid.h"

#include "dialect/Reference/Interpreter.h"
#include "kernels/Base/Threads.h"
#include <sys/mman.h>

using namespace mlir;

namespace mps {

using Kind = Element::Kind;

static std::atomic<void (*)(size_t)> memoryCheck;

void setMemoryCheck(void (*check)(size_t)) { memoryCheck = check; }

static void advance(Index &index, ArrayRef<int64_t> shape) {
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (++index[axis] != shape[axis])
      return;
    index[axis] = 0;
  }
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

template <typename Word>
static std::shared_ptr<std::vector<Word>> makeZeros(size_t count) {
  auto words = std::make_shared<std::vector<Word>>();
  words->reserve(count);
  // With small pages, touching a large tensor costs more than computing it.
  constexpr size_t hugePageBytes = 2 << 20;
  void *start = words->data();
  if (size_t size = count * sizeof(Word);
      size > hugePageBytes &&
      std::align(hugePageBytes, hugePageBytes, start, size))
    madvise(start, size - size % hugePageBytes, MADV_HUGEPAGE);
  words->resize(count);
  return words;
}

Grid::Grid(Type tensorType)
    : type(cast<RankedTensorType>(tensorType)),
      kind(Element::getKind(type.getElementType())) {
  size_t wordCount = size() * (kind == Kind::Complex ? 2 : 1);
  if (auto *check = memoryCheck.load())
    check(wordCount * sizeof(double));
  if (kind <= Kind::Unsigned)
    integers = makeZeros<uint64_t>(wordCount);
  else
    reals = makeZeros<double>(wordCount);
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

int64_t Grid::getPitch(int64_t axis, int64_t rank) const {
  axis -= rank - type.getRank();
  return axis < 0 || getShape()[axis] == 1
             ? 0
             : llvm::product_of(getShape().drop_front(axis + 1));
}

Element Grid::readOther(int64_t offset) const {
  if (kind == Kind::Signed)
    return static_cast<int64_t>((*integers)[offset]);
  if (kind == Kind::Unsigned)
    return (*integers)[offset];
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

Grid Grid::roundTo(Type elementType) const & {
  return Grid(*this).roundTo(elementType);
}

Grid Grid::roundTo(Type elementType) && {
  if (integers)
    return std::move(*this);
  Grid result = reals.use_count() == 1 ? *this : Grid(type);
  result.type = type.clone(elementType);
  Rounding round(cast<FloatType>(getPartType(elementType)));
  shareTasks(std::ssize(*reals), 4, [&](int64_t begin, int64_t end) {
    std::transform(reals->begin() + begin, reals->begin() + end,
                   result.reals->begin() + begin, round);
  });
  reals.reset();
  return result;
}

Grid generateInRuns(
    Value result,
    function_ref<void(const Index &, MutableArrayRef<Element>)> rule) {
  constexpr int64_t maxRun = 512;
  Grid grid(result.getType());
  ArrayRef<int64_t> shape = grid.getShape();
  double *reals = isa<FloatType>(grid.getElementType())
                      ? grid.getWritableReals().data()
                      : nullptr;
  shareTasks(grid.size(), 30, [&](int64_t offset, int64_t end) {
    SmallVector<Element, 0> run;
    while (offset < end) {
      Index index = getIndexAt(shape, offset);
      run.resize(std::min({maxRun, end - offset,
                           shape.empty() ? 1 : shape.back() - index.back()}),
                 0.0);
      rule(index, run);
      for (const Element &element : run) {
        if (reals && element.getKind() == Kind::Real)
          reals[offset++] = element.real();
        else
          grid.setAtOffset(offset++, element);
      }
    }
  });
  return grid;
}

Grid generateInParallel(Value result,
                        function_ref<Element(const Index &)> element) {
  return generateInRuns(result, [&](Index index, MutableArrayRef<Element> run) {
    for (Element &next : run) {
      next = element(index);
      if (!index.empty())
        ++index.back();
    }
  });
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
