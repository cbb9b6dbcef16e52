#include "kernels/OneDnn/OneDnnChoice.h"

#include "kernels/OneDnn/OneDnn.h"

#include <algorithm>
#include <cstdlib>

namespace mps {

bool mayUseOneDnn(CodeLimits limits) {
#ifdef __x86_64__
  // Its own limit on the instruction set holds for the whole process.
  return !limits.isDeterministic &&
         limits.maxInstructionSet >= getHostInstructionSet() &&
         onednn::sharesOurThreads();
#else
  return false;
#endif
}

bool mustUseOneDnn(CodeLimits limits) {
  const char *choice = std::getenv("MPS_KERNELS");
  return choice && std::string_view(choice) == "onednn" && mayUseOneDnn(limits);
}

namespace {

/// Whether oneDNN measured more than a quarter faster, with each instruction
/// set.
struct Choice {
  KernelCase shape;
  bool baseline, avx2, avx512;
};

} // namespace

static constexpr Choice choices[] = {
    // Our vectors run along the columns, and oneDNN's can run along the depth.
    {KernelCase::OneColumn, true, true, true},
    // A narrow panel takes one cache line from each row of a large matrix.
    {KernelCase::LargeUnpacked, true, true, false},
    // Unfolding would copy mostly zeros, or little else.
    {KernelCase::StridedTransposed, true, true, true},
    {KernelCase::UnevenGroups, true, true, true}};

bool choosesOneDnn(std::optional<KernelCase> shape, CodeLimits limits) {
  const Choice *choice = std::ranges::find(choices, shape, &Choice::shape);
  if (choice == std::end(choices) || !mayUseOneDnn(limits))
    return mustUseOneDnn(limits);
  InstructionSet level = getHostInstructionSet();
  return mustUseOneDnn(limits) ||
         (level == InstructionSet::Avx512 ? choice->avx512
          : level == InstructionSet::Avx2 ? choice->avx2
                                          : choice->baseline);
}

} // namespace mps
