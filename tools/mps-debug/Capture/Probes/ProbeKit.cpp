#include "tools/mps-debug/Capture/Probes/ProbeKit.h"

#include "dialect/Model/Model.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Spelling.h"
#include "tools/mps-debug/Capture/Probes/Twins.h"
#include "llvm/Support/FileSystem.h"

#include <set>

using namespace mlir;

namespace mps::debug::capture {

static std::vector<Row> chooseRows(ArrayRef<std::string> chosen) {
  std::vector<Row> rows = readRows();
  std::set<std::string> known, wanted;
  for (const Row &row : rows) {
    known.insert(row.ops.begin(), row.ops.end());
    known.insert(row.question.str());
  }
  known.erase("");
  for (StringRef name : chosen) {
    name.consume_front("mps.");
    if (!known.contains(name.str()))
      throw std::invalid_argument(
          "no probe is of an op or question called '" + name.str() + "'" +
          suggestName(name, std::vector(known.begin(), known.end())));
    wanted.insert(name.str());
  }
  auto isWanted = [&](StringRef name) { return wanted.contains(name.str()); };
  llvm::erase_if(rows, [&](const Row &row) {
    return !wanted.empty() && !isWanted(row.question) &&
           (row.asksCoreML || llvm::none_of(row.ops, isWanted));
  });
  return rows;
}

/// Gives its entry of kit.json.
static llvm::json::Object writeProbe(const Row &row, KitWriter &kit) {
  Job job{kit.getJobFolder(row.name)};
  std::string text = job.folder + "/probe.mlir";
  writeKitFile(text, spellGraph(row));
  Model model = takeOrThrow(Model::load(text));
  // A package would hold the temporary path in its locations.
  model.getRoot()->walk([&](Operation *op) {
    op->setLoc(UnknownLoc::get(op->getContext()));
    for (Region &region : op->getRegions())
      for (BlockArgument argument : region.getArguments())
        argument.setLoc(op->getLoc());
  });
  FunctionOpInterface function = takeOrThrow(model.getFunction());
  job.signature = getSignature(function);

  Words words = getInputWords(row);
  std::vector<Tensor> inputs;
  for (auto [index, port] : llvm::enumerate(job.signature.arguments))
    inputs.push_back(makeTensor(
        words.empty() ? getSpec(port).str() : words[index].str(), index));

  if (!row.coreML.empty())
    writeCoreMLTwin(row.coreML, function, job.folder + "/model.mlpackage");
  llvm::json::Array ops;
  bool needsNewest = false;
  if (row.asksCoreML) {
    std::ignore = llvm::sys::fs::remove(text);
    job.runs = {"predict-cpu", "predict-gpu", "predict-ane"};
    job.fields =
        llvm::json::Object{{"model", "model.mlpackage"}, {"function", ""}};
  } else {
    needsNewest = !kit.addOurPackage(job, model.getRoot());
    if (!row.onnx.empty()) {
      writeOnnxTwin(row.onnx, function, job.folder + "/onnx/model.onnx");
      job.runs.emplace_back("onnx");
    }
    if (!row.coreML.empty())
      job.runs.emplace_back("coreml");
    for (StringRef op : row.ops)
      ops.push_back("mps." + op.str());
  }
  llvm::json::Object entry{{"name", row.name},
                           {"question", row.question},
                           {"ops", std::move(ops)},
                           {"needs_newest", needsNewest},
                           {"runs", job.runs}};
  KitWriter::finishJob(std::move(job), inputs);
  return entry;
}

void writeProbeKit(Tool &tool, ArrayRef<std::string> chosen, KitWriter &kit) {
  tool.getConsole().setActivity("writing the probes");
  llvm::json::Array probes;
  std::set<std::string> ops, twinned, questions;
  for (const Row &row : chooseRows(chosen)) {
    probes.push_back(writeProbe(row, kit));
    if (!row.question.empty())
      questions.insert(row.question.str());
    for (StringRef op : row.asksCoreML ? Words() : row.ops) {
      ops.insert("mps." + op.str());
      if (row.question.empty() && (!row.onnx.empty() || !row.coreML.empty()))
        twinned.insert("mps." + op.str());
    }
  }
  tool.out() << probes.size() << " probes of " << ops.size() << " ops and "
             << questions.size() << " questions; " << twinned.size()
             << " of the ops have a twin in ONNX or Core ML\n";
  tool.getReport()["ops"] = llvm::json::Array(ops);
  tool.getReport()["questions"] = llvm::json::Array(questions);
  tool.getReport()["probes"] = llvm::json::Array(probes);
  kit.finish(
      llvm::json::Object{{"kind", "probes"}, {"probes", std::move(probes)}});
}

} // namespace mps::debug::capture
