#include "runtime/Core/CpuFeatures.h"

#include <algorithm>
#include <array>
#include <cstdint>

#ifdef __x86_64__
#include <cpuid.h>
#else
#include <sys/auxv.h>
#endif

namespace mps {
namespace {

enum Register : uint8_t { Eax, Ebx, Ecx, Edx };

struct X86Feature {
  std::string_view name;
  /// Where CPUID reports it.
  unsigned leaf, subleaf;
  Register word;
  unsigned bit;
  /// The registers that the system must save, as bits of XCR0.
  unsigned savedState = 0;
};

struct ArmFeature {
  std::string_view name;
  /// A bit of AT_HWCAP, or from 64 on of AT_HWCAP2.
  unsigned bit;
};

} // namespace

static constexpr unsigned extendedLeaf = 0x80000001;
static constexpr unsigned ymm = 0x6, zmm = 0xe6, apx = 1U << 19;

static constexpr auto x86Features = std::to_array<X86Feature>({
    {"sse3", 1, 0, Ecx, 0},
    {"pclmul", 1, 0, Ecx, 1},
    {"ssse3", 1, 0, Ecx, 9},
    {"fma", 1, 0, Ecx, 12, ymm},
    {"sse4.1", 1, 0, Ecx, 19},
    {"sse4.2", 1, 0, Ecx, 20},
    {"movbe", 1, 0, Ecx, 22},
    {"popcnt", 1, 0, Ecx, 23},
    {"avx", 1, 0, Ecx, 28, ymm},
    {"f16c", 1, 0, Ecx, 29, ymm},
    {"bmi", 7, 0, Ebx, 3},
    {"avx2", 7, 0, Ebx, 5, ymm},
    {"bmi2", 7, 0, Ebx, 8},
    {"avx512f", 7, 0, Ebx, 16, zmm},
    {"avx512dq", 7, 0, Ebx, 17, zmm},
    {"avx512ifma", 7, 0, Ebx, 21, zmm},
    {"avx512cd", 7, 0, Ebx, 28, zmm},
    {"avx512bw", 7, 0, Ebx, 30, zmm},
    {"avx512vl", 7, 0, Ebx, 31, zmm},
    {"avx512vbmi", 7, 0, Ecx, 1, zmm},
    {"avx512vbmi2", 7, 0, Ecx, 6, zmm},
    {"gfni", 7, 0, Ecx, 8},
    {"vpclmulqdq", 7, 0, Ecx, 10, ymm},
    {"avx512vnni", 7, 0, Ecx, 11, zmm},
    {"avx512bitalg", 7, 0, Ecx, 12, zmm},
    {"avx512vpopcntdq", 7, 0, Ecx, 14, zmm},
    {"avx512fp16", 7, 0, Edx, 23, zmm},
    {"avxvnni", 7, 1, Eax, 4, ymm},
    {"avx512bf16", 7, 1, Eax, 5, zmm},
    {"avxifma", 7, 1, Eax, 23, ymm},
    // It comes with AVX10.2, which has no bit of its own.
    {"movrs", 7, 1, Eax, 31},
    {"avxvnniint8", 7, 1, Edx, 4, ymm},
    {"avxneconvert", 7, 1, Edx, 5, ymm},
    {"avxvnniint16", 7, 1, Edx, 10, ymm},
    {"egpr", 7, 1, Edx, 21, apx},
    {"lzcnt", extendedLeaf, 0, Ecx, 5},
    {"sse4a", extendedLeaf, 0, Ecx, 6},
    {"xop", extendedLeaf, 0, Ecx, 11, ymm},
    {"fma4", extendedLeaf, 0, Ecx, 16, ymm},
    {"tbm", extendedLeaf, 0, Ecx, 21},
});

static constexpr auto armFeatures = std::to_array<ArmFeature>({
    {"fullfp16", 10},
    {"rdm", 12},
    {"complxnum", 14},
    {"sha3", 17},
    {"dotprod", 20},
    {"sve", 22},
    {"fp16fml", 23},
    {"sve2", 64 + 1},
    {"fptoint", 64 + 8},
    {"i8mm", 64 + 13},
    {"bf16", 64 + 14},
    {"cssc", 64 + 34},
    {"sve2p1", 64 + 36},
    {"mops", 64 + 43},
});

#ifdef __x86_64__
static unsigned getSavedState() {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx & bit_OSXSAVE))
    return 0;
  asm volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
  return eax;
}

static bool hasFeature(std::string_view name) {
  static const unsigned savedState = getSavedState();
  const auto *feature = std::ranges::find(x86Features, name, &X86Feature::name);
  std::array<unsigned, 4> words{};
  return feature != x86Features.end() &&
         __get_cpuid_count(feature->leaf, feature->subleaf, &words[Eax],
                           &words[Ebx], &words[Ecx], &words[Edx]) &&
         (words[feature->word] >> feature->bit & 1) &&
         (savedState & feature->savedState) == feature->savedState;
}
#else
static bool hasFeature(std::string_view name) {
  const auto *feature = std::ranges::find(armFeatures, name, &ArmFeature::name);
  return feature != armFeatures.end() &&
         (getauxval(feature->bit < 64 ? AT_HWCAP : AT_HWCAP2) >>
              feature->bit % 64 &
          1);
}
#endif

std::vector<std::string> listCpuFeatures(Architecture architecture) {
  std::vector<std::string> names;
  if (architecture == Architecture::X86)
    for (const X86Feature &feature : x86Features)
      names.emplace_back(feature.name);
  else
    for (const ArmFeature &feature : armFeatures)
      names.emplace_back(feature.name);
  return names;
}

std::string findMissingFeatures(std::span<const std::string> features) {
  std::string missing;
  for (const std::string &feature : features)
    if (!hasFeature(feature))
      missing += (missing.empty() ? "" : ", ") + feature;
  return missing;
}

} // namespace mps
