#include "runtime/Io/Safetensors.h"

#include "kernels/Base/Allocation.h"
#include "runtime/Io/Faults.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <set>

namespace mps {

using Json = nlohmann::json;

static constexpr size_t lengthBytes = sizeof(uint64_t);
static constexpr int maxDepth = 512;

bool isSafetensors(std::string_view content) {
  return content.size() > lengthBytes && content[lengthBytes] == '{';
}

static Json parseHeader(std::string_view text) try {
  // A first pass that keeps nothing finds what the tree would hide.
  std::set<Json> names;
  std::ignore =
      Json::parse(text, [&](int depth, Json::parse_event_t event, Json &name) {
        require(depth <= maxDepth,
                "the .safetensors header nests deeper than the limit of 512");
        if (depth == 1 && event == Json::parse_event_t::key)
          require(names.insert(name).second,
                  "the name '" + name.get<std::string>() + "' is repeated");
        return false;
      });
  checkMemory(text.size() * sizeof(Json));
  return Json::parse(text);
} catch (const Json::exception &error) {
  // The library's message starts with its code in brackets.
  std::string_view message = error.what();
  throw std::invalid_argument(
      "damaged .safetensors header: " +
      std::string(message.substr(message.find(' ') + 1, 200)));
}

static std::vector<int64_t> getIntegers(Json &entry, const std::string &key) {
  const Json &list = entry[key];
  require(list.is_array() &&
              std::ranges::all_of(list, &Json::is_number_integer),
          "its header entry needs a list of integers as '" + key + "'");
  return list;
}

static Tensor parseEntry(Json &entry, std::string_view data) {
  require(entry.is_object() && entry["dtype"].is_string(),
          "its header entry needs a string as 'dtype'");
  std::string name = entry["dtype"];
  std::optional<ElementType> type =
      lookUpType(&ElementFacts::safetensors, name);
  require(type.has_value(), "the dtype " + name + " is not supported");
  std::vector<int64_t> range = getIntegers(entry, "data_offsets");
  require(range.size() == 2 && range[0] >= 0 && range[0] <= range[1] &&
              range[1] <= std::ssize(data),
          "its data lies outside the file");
  return Tensor::fromBytes({*type, getIntegers(entry, "shape")},
                           data.substr(range[0], range[1] - range[0]));
}

std::vector<NamedTensor> parseSafetensors(std::string_view content) {
  uint64_t length = 0;
  std::memcpy(&length, content.data(), lengthBytes);
  content.remove_prefix(lengthBytes);
  require(length <= content.size(), "the .safetensors header is cut short");
  Json header = parseHeader(content.substr(0, length));
  header.erase("__metadata__");

  std::string_view data = content.substr(length);
  std::vector<NamedTensor> tensors;
  size_t totalBytes = 0;
  for (const auto &item : header.items()) {
    tensors.push_back({item.key(), prefixFaults("'" + item.key() + "'", [&] {
                         return parseEntry(item.value(), data);
                       })});
    totalBytes += tensors.back().tensor.getSpec().getByteCount();
    require(totalBytes <= data.size(), "the data of its tensors overlap");
  }
  return tensors;
}

void writeSafetensors(std::vector<NamedView> tensors, PendingFile &file) {
  // With the widest types first, every tensor is aligned.
  std::ranges::sort(tensors, {}, [](const NamedView &tensor) {
    return std::pair(-static_cast<int>(getByteWidth(tensor.view.type)),
                     std::string_view(tensor.name));
  });
  Json entries = Json::object();
  size_t offset = 0;
  for (const auto &[name, view] : tensors) {
    size_t start = std::exchange(offset, offset + view.getBytes().size());
    entries[name] = {{"dtype", getFacts(view.type).safetensors},
                     {"shape", view.getSpec().shape},
                     {"data_offsets", {start, offset}}};
  }
  std::string header = entries.dump();
  header.append(-header.size() % lengthBytes, ' ');
  uint64_t length = header.size();
  file.write({reinterpret_cast<const char *>(&length), lengthBytes});
  file.write(header);
  for (const NamedView &tensor : tensors)
    file.write(tensor.view.getBytes());
}

} // namespace mps
