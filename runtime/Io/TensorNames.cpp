#include "runtime/Io/TensorNames.h"

#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <stdexcept>

namespace mps {

using Names = std::multiset<std::string_view>;

static constexpr std::string_view memberSuffix = ".npy";
static constexpr size_t maxNpzNameBytes = UINT16_MAX - memberSuffix.size();

static bool isUtf8(std::string_view text) {
  constexpr std::array<uint32_t, 5> lowestOfLength{0, 0, 0x80, 0x800, 0x10000};
  for (size_t at = 0; at < text.size();) {
    auto lead = static_cast<uint8_t>(text[at++]);
    int length = std::countl_one(lead);
    if (length == 1 || length > 4)
      return false;
    uint32_t code = lead & (0x7f >> length);
    for (int i = 1; i < length; ++i) {
      if (at == text.size() || (text[at] & 0xc0) != 0x80)
        return false;
      code = code << 6 | (text[at++] & 0x3f);
    }
    bool isSurrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < lowestOfLength[length] || code > 0x10ffff || isSurrogate)
      return false;
  }
  return true;
}

/// Fit for a terminal, and of a length to read.
static std::string show(std::string_view name) {
  constexpr size_t maxShownBytes = 60;
  constexpr std::string_view digits = "0123456789abcdef";
  std::string shown;
  for (unsigned char next : name.substr(0, maxShownBytes))
    if (next < ' ' || next > '~')
      shown += {'\\', 'x', digits[next / 16], digits[next % 16]};
    else
      shown += static_cast<char>(next);
  return "'" + shown + (name.size() > maxShownBytes ? "...'" : "'");
}

/// Readers of zips take a name with one of these for damage, or cut it short.
static bool isControl(unsigned char next) {
  return next < ' ' && next != '\t' && next != '\n' && next != '\r';
}

/// Empty if there is none.
static std::string findFault(std::string_view name, TensorFormat format,
                             const Names &all) {
  if (name.empty())
    return "it is empty";
  if (all.count(name) > 1)
    return "it is repeated";
  if (!isUtf8(name))
    return "it is not UTF-8";
  if (format == TensorFormat::Safetensors)
    return name == "__metadata__" ? "the format reserves it; use .npz" : "";

  std::string fault;
  if (name.size() > maxNpzNameBytes)
    fault = "it is longer than the limit of " +
            std::to_string(maxNpzNameBytes) + " bytes";
  else if (std::ranges::any_of(name, isControl))
    fault = "it has a control character";
  else if (name.starts_with("__MACOSX/"))
    fault = "macOS reserves that folder of a zip";
  else if (name.ends_with(memberSuffix) &&
           all.contains(name.substr(0, name.size() - memberSuffix.size())))
    fault = "NumPy would give the array whose name lacks the .npy";
  return fault.empty() ? "" : fault + "; use .safetensors";
}

void checkTensorNames(const std::string &path, TensorFormat format,
                      std::span<const std::string> names) {
  Names all(names.begin(), names.end());
  for (std::string_view name : names)
    if (std::string fault = findFault(name, format, all); !fault.empty())
      throw std::invalid_argument(path + ": cannot hold the name " +
                                  show(name) + ": " + fault);
}

void checkPortName(std::string_view name) {
  if (name.find('\0') != name.npos)
    throw std::runtime_error("the name " + show(name) +
                             " has a null character, which the C API cannot "
                             "carry");
}

std::string describeShapes(std::span<const NamedView> inputs) {
  constexpr size_t maxNames = 3;
  std::vector<std::pair<std::string, std::vector<std::string_view>>> groups;
  for (const auto &[name, view] : inputs) {
    std::string shape = joinExtents(view.shape);
    auto group = std::ranges::find(
        groups, shape, [](const auto &known) { return known.first; });
    (group == groups.end() ? groups.emplace_back(shape, 0) : *group)
        .second.push_back(name);
  }
  std::string text;
  for (const auto &[shape, names] : groups) {
    text += text.empty() ? "\nnote: the run was given " : "; ";
    for (size_t i = 0; i < std::min(names.size(), maxNames); ++i)
      text.append(i == 0 ? "'" : ", '").append(names[i]).append("'");
    if (names.size() > maxNames)
      text += " and " + std::to_string(names.size() - maxNames) + " more";
    text += " in the shape [" + shape + "]";
  }
  return text;
}

} // namespace mps
