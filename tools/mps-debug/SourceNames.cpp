#include "tools/mps-debug/SourceNames.h"

#include "dialect/IR/StructureOps.h"
#include "dialect/Support/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace mps::debug {

std::string Place::getLabel() const {
  return makePrintable(
      (name.empty() ? value : name) + " (" +
      (sourceOp.empty() ? op : sourceOp) +
      (name.empty() && !location.empty() ? " at " + location : "") + ")");
}

std::string Place::getSurroundings() const {
  return module.empty()
             ? ""
             : (isModuleGuessed ? " near " : " in ") + makePrintable(module);
}

std::string getNameKey(StringRef name) {
  // Those of coremltools, PyTorch's exporter and ONNX Runtime's quantiser.
  for (StringRef suffix : {"_cast_fp16", "_cast_int16", "_cast_uint16",
                           "_output_0", "_quant_output_scale_mul", "_Q4"})
    name.consume_back(suffix);
  for (StringRef prefix : {"op_", "var_"})
    if (name.size() > prefix.size() && llvm::isDigit(name[prefix.size()]))
      name.consume_front(prefix);
  std::string key = name.str();
  std::ranges::replace_if(
      key, [](char c) { return llvm::isASCII(c) && !llvm::isAlnum(c); }, '_');
  return key;
}

/// PyTorch's exporter writes the child 0 of `a` as "/a/a.0/".
static std::string getModuleInPath(StringRef name) {
  SmallVector<StringRef> parts, kept;
  name.rsplit('/').first.split(parts, '/', -1, /*KeepEmpty=*/false);
  for (StringRef part : parts) {
    if (!kept.empty() && part.starts_with((kept.back() + ".").str()))
      kept.pop_back();
    kept.push_back(part);
  }
  return llvm::join(kept, ".");
}

/// Nothing if the op is neither a parameter nor a weight.
static std::optional<std::string> getModuleOfWeight(Operation *op,
                                                    StringRef name) {
  static const llvm::Regex parameter("^(.+)[._](weight|bias)(_.*)?$");
  SmallVector<StringRef> parts;
  if (parameter.match(name, &parts))
    return parts[1].str();
  auto constant = dyn_cast<ConstantOp>(op);
  if (constant && isa<BufferTensorAttr>(constant.getValue()) &&
      cast<ShapedType>(constant.getType()).getRank() > 1)
    return "";
  return std::nullopt;
}

DenseMap<Operation *, SourceModule> findModules(Operation *root) {
  // Of the weights, and of what is computed from constants alone.
  DenseMap<Operation *, std::optional<std::string>> constants;
  SmallVector<std::pair<Operation *, std::optional<std::string>>> users;
  root->walk([&](Operation *op) {
    std::optional<std::string> module;
    bool isConstant = op->getNumRegions() == 0 && op->getNumResults() > 0;
    for (Value operand : op->getOperands()) {
      auto found = constants.find(operand.getDefiningOp());
      isConstant &= found != constants.end();
      if (found != constants.end() && found->second &&
          module.value_or("").empty())
        module = found->second;
    }
    if (!isConstant)
      users.emplace_back(op, module);
    else if (auto own = getModuleOfWeight(op, getLocationName(op->getLoc()));
             own && module.value_or("").empty())
      constants[op] = own;
    else
      constants[op] = module;
  });

  DenseMap<Operation *, SourceModule> modules;
  // All the ops of a layer are in the module of the first weight that it uses.
  DenseMap<Location, std::string> weighted;
  for (const auto &[op, module] : users)
    if (module && isa<NameLoc>(op->getLoc()) && weighted[op->getLoc()].empty())
      weighted[op->getLoc()] = *module;
  std::string next;
  for (Operation *op : llvm::reverse(llvm::make_first_range(users))) {
    if (auto found = weighted.find(op->getLoc()); found != weighted.end())
      next = found->second;
    std::string name = getLocationName(op->getLoc());
    modules[op] = StringRef(name).contains('/')
                      ? SourceModule{getModuleInPath(name)}
                      : SourceModule{next, !weighted.contains(op->getLoc())};
  }
  return modules;
}

std::string getModuleGroup(StringRef module) {
  static const llvm::Regex numbered("[._$][0-9]+");
  SmallVector<StringRef> match;
  return numbered.match(module, &match)
             ? std::string(module.begin(), match[0].end())
             : module.str();
}

std::string makePrintable(StringRef name) {
  std::string line = name.str();
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  return line;
}

} // namespace mps::debug
