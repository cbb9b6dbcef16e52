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

/// Whether oneDNN measured faster, with each instruction set, once the epilogue
/// that it leaves to a second pass is counted. `bf16` is AVX-512 with its dot
/// products of bf16. AMX was never measured: it is taken to win where it
/// applies, since we have no code for it.
struct Choice {
  KernelCase shape;
  bool baseline, avx2, avx512, bf16, amx;
};

} // namespace

static constexpr Choice choices[] = {
    // Our vectors run along the columns, and oneDNN's can run along the depth.
    {KernelCase::OneColumn, true, true, true, true, true},
    // A narrow panel takes one cache line from each row of a large matrix.
    {KernelCase::LargeUnpacked, true, true, false, false, false},
    // We pack it again for each block of rows.
    {KernelCase::TallUnpacked, true, true, true, true, true},
    // Unfolding would copy mostly zeros, or little else.
    {KernelCase::StridedTransposed, true, true, true, true, true},
    {KernelCase::UnevenGroups, true, true, true, true, true},
    {KernelCase::Integers, false, false, false, false, true},
    {KernelCase::BF16, false, false, false, true, true}};

static bool winsOnThisCpu(const Choice &choice) {
  if (onednn::getDotUnit() == onednn::DotUnit::Amx)
    return choice.amx;
  if (onednn::getDotUnit() == onednn::DotUnit::BytesAndBF16)
    return choice.bf16;
  if (getHostInstructionSet() == InstructionSet::Avx512)
    return choice.avx512;
  return getHostInstructionSet() == InstructionSet::Avx2 ? choice.avx2
                                                         : choice.baseline;
}

bool choosesOneDnn(std::optional<KernelCase> shape, CodeLimits limits) {
  if (!mayUseOneDnn(limits))
    return false;
  // Without VNNI, its sums of bytes saturate.
  if ((shape == KernelCase::Integers &&
       onednn::getDotUnit() < onednn::DotUnit::Bytes) ||
      (shape == KernelCase::BF16 &&
       onednn::getDotUnit() < onednn::DotUnit::BytesAndBF16))
    return false;
  const Choice *choice = std::ranges::find(choices, shape, &Choice::shape);
  return mustUseOneDnn(limits) ||
         (choice != std::end(choices) && winsOnThisCpu(*choice));
}

} // namespace mps
