#include "tools/mps-debug/Alignment.h"

using namespace mlir;

namespace mps::debug {

static constexpr size_t maxCells = size_t{1} << 29;

std::vector<std::pair<size_t, size_t>>
align(size_t firstCount, size_t secondCount,
      function_ref<int(size_t, size_t)> score) {
  std::vector<std::pair<size_t, size_t>> pairs;
  size_t start = 0;
  for (; start < std::min(firstCount, secondCount) && score(start, start) == 2;
       ++start)
    pairs.emplace_back(start, start);
  while (start < std::min(firstCount, secondCount) &&
         score(firstCount - 1, secondCount - 1) == 2)
    pairs.emplace_back(--firstCount, --secondCount);

  size_t rows = firstCount - start, columns = secondCount - start;
  if (rows * columns <= maxCells) {
    enum class Step : uint8_t { Pair, SkipFirst, SkipSecond };
    std::vector<Step> steps(rows * columns);
    // The best totals of what follows each place in this row and the next.
    std::vector<int> totals(columns + 1), below(columns + 1);
    for (size_t i = rows; i-- > 0; totals.swap(below))
      for (size_t j = columns; j-- > 0;) {
        int own = score(start + i, start + j);
        totals[j] = std::max({below[j + 1] + own, below[j], totals[j + 1]});
        Step skip = totals[j] == below[j] ? Step::SkipFirst : Step::SkipSecond;
        steps[(i * columns) + j] =
            own > 0 && totals[j] == below[j + 1] + own ? Step::Pair : skip;
      }
    for (size_t i = 0, j = 0; i < rows && j < columns;) {
      Step step = steps[(i * columns) + j];
      if (step == Step::Pair)
        pairs.emplace_back(start + i, start + j);
      i += step != Step::SkipSecond;
      j += step != Step::SkipFirst;
    }
  }
  llvm::sort(pairs);
  return pairs;
}

} // namespace mps::debug
