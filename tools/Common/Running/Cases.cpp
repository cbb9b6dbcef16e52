#include "tools/Common/Running/Cases.h"

#include "dialect/Support/Errors.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mps {

void CaseOptions::addTo(OptionParser &parser) {
  parser.addList("--expect", "FILE",
                 "compare with these results; repeat it with --inputs",
                 [this](StringRef path) -> Error {
                   if (path.empty())
                     return makeInputError("expected a file");
                   expectedPaths.push_back(path.str());
                   return Error::success();
                 });
  parser.addString("--cases", "FOLDER",
                   "check each FOLDER/*/{inputs,expected}.npz", folder);
}

static Expected<std::string> findTensorFile(StringRef folder, StringRef stem) {
  for (StringRef extension : {".npz", ".safetensors"})
    if (std::string path = (folder + "/" + stem + extension).str();
        sys::fs::exists(path))
      return path;
  return makeInputError(folder + ": a case needs " + stem + ".npz or " + stem +
                        ".safetensors");
}

Expected<std::vector<Case>>
listCases(StringRef folder, const InputOptions &shared, bool needsExpected) {
  std::vector<std::string> paths;
  std::error_code code;
  for (sys::fs::directory_iterator entry(folder, code), end;
       !code && entry != end; entry.increment(code))
    if (sys::fs::is_directory(entry->path()) &&
        !sys::path::filename(entry->path()).starts_with(".") &&
        sys::path::filename(entry->path()) != "__MACOSX")
      paths.push_back(entry->path());
  if (code)
    return makeInputError(folder + ": " + code.message());
  if (paths.empty())
    return makeInputError(folder +
                          ": there is no case; each is a folder in it");
  llvm::sort(paths);

  std::vector<Case> cases(paths.size(), {shared});
  for (auto [path, entry] : zip(paths, cases)) {
    if (Error error = findTensorFile(path, "inputs")
                          .moveInto(entry.inputs.files.emplace_back()))
      return error;
    entry.folder = path;
    if (!needsExpected)
      continue;
    if (Error error =
            findTensorFile(path, "expected").moveInto(entry.expectedPath))
      return error;
  }
  return cases;
}

Expected<std::vector<Case>>
CaseOptions::getCases(const InputOptions &inputs) const {
  if (!folder.empty()) {
    if (!expectedPaths.empty())
      return makeInputError("--cases cannot go with --expect");
    return listCases(folder, inputs, /*needsExpected=*/true);
  }
  if (expectedPaths.size() <= 1)
    return std::vector<Case>{
        {inputs, expectedPaths.empty() ? "" : expectedPaths.front()}};
  if (inputs.files.size() != expectedPaths.size())
    return makeInputError("each of several --expect needs its own --inputs");
  std::vector<Case> cases;
  for (auto [file, expectedPath] : zip(inputs.files, expectedPaths)) {
    cases.push_back({inputs, expectedPath});
    cases.back().inputs.files = {file};
  }
  return cases;
}

} // namespace mps
