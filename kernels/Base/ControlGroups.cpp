#include "kernels/Base/ControlGroups.h"

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdint>
#include <fstream>
#include <vector>

namespace mps {
namespace {

/// The folder `point` shows the group `top` and those below it.
struct Mount {
  std::string top, point;
};

} // namespace

using Words = std::vector<std::string>;

static Words split(const std::string &text, char separator) {
  Words words(1);
  for (char next : text)
    if (next == separator)
      words.emplace_back();
    else
      words.back() += next;
  return words;
}

static bool lists(const std::string &list, const std::string &name) {
  return std::ranges::count(split(list, ','), name) > 0;
}

/// The table of mounts writes a space as \040.
static std::string unescape(std::string text) {
  for (size_t at = 0; (at = text.find('\\', at)) != text.npos; ++at) {
    std::string digits = text.substr(at + 1, 3);
    unsigned code = '\\';
    std::from_chars(digits.data(), digits.data() + digits.size(), code, 8);
    text.replace(at, 4, 1, static_cast<char>(code));
  }
  return text;
}

/// `controller` is empty for version 2. The usual place always counts.
static std::vector<Mount> findMounts(const std::string &root,
                                     const std::string &controller) {
  std::vector<Mount> mounts{{"/", "/sys/fs/cgroup/" + controller}};
  std::ifstream table(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(table, line);) {
    // The type, the source and the options come last.
    Words words = split(line, ' ');
    if (words.size() >= 10 &&
        (controller.empty()
             ? words.end()[-3] == "cgroup2"
             : words.end()[-3] == "cgroup" && lists(words.back(), controller)))
      mounts.push_back({unescape(words[3]), unescape(words[4])});
  }
  return mounts;
}

/// The folders of the process's groups for `controller`, and of their parents.
static Words findFolders(const std::string &root,
                         const std::string &controller) {
  Words folders;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    Words words = split(line, ':');
    if (words.size() < 3 || !(words[1].empty() || lists(words[1], controller)))
      continue;
    std::string group = line.substr(words[0].size() + words[1].size() + 2);
    for (auto [top, point] :
         findMounts(root, words[1].empty() ? "" : controller)) {
      if (top == "/")
        top.clear();
      if (!(group + "/").starts_with(top + "/"))
        continue;
      std::string folder = root + point;
      for (const std::string &name : split(group.substr(top.size()), '/'))
        folders.push_back(folder += name + "/");
    }
  }
  return folders;
}

/// A word of a file's first line, or 0 unless it is a positive number.
static uint64_t readNumber(const std::string &path, size_t index = 0) {
  std::string line;
  std::getline(std::ifstream(path), line);
  uint64_t number = 0;
  if (Words words = split(line, ' '); index < words.size())
    std::from_chars(words[index].data(),
                    words[index].data() + words[index].size(), number);
  return number;
}

size_t findGroupMemoryBytes(const std::string &root) {
  size_t lowest = SIZE_MAX;
  for (const std::string &folder : findFolders(root, "memory"))
    for (const char *file : {"memory.max", "memory.limit_in_bytes"})
      if (uint64_t limit = readNumber(folder + file))
        lowest = std::min(lowest, limit);
  return lowest;
}

int findGroupCpuCount(const std::string &root) {
  uint64_t lowest = INT_MAX;
  auto add = [&](uint64_t quota, uint64_t period) {
    if (quota != 0 && period != 0)
      lowest = std::min(lowest, (quota - 1) / period + 1);
  };
  for (const std::string &folder : findFolders(root, "cpu")) {
    add(readNumber(folder + "cpu.max"), readNumber(folder + "cpu.max", 1));
    add(readNumber(folder + "cpu.cfs_quota_us"),
        readNumber(folder + "cpu.cfs_period_us"));
  }
  return static_cast<int>(lowest);
}

} // namespace mps
