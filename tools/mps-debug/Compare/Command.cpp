// The command `compare`.

#include "dialect/Support/Errors.h"
#include "dialect/Support/OutputFile.h"
#include "dialect/Support/Spelling.h"
#include "tools/Common/Running/EngineChoice.h"
#include "tools/Common/Running/Report.h"
#include "tools/mps-debug/Audit/Findings.h"
#include "tools/mps-debug/Commands.h"
#include "tools/mps-debug/Compare/Comparer.h"
#include "tools/mps-debug/Compare/Matching.h"
#include "tools/mps-debug/Page.h"
#include "tools/mps-debug/Subject.h"
#include "llvm/Support/Format.h"

using namespace mlir;

namespace mps::debug {

static constexpr size_t maxListed = 10;

namespace {

class Compare final : public Command {
public:
  explicit Compare(Tool &tool) : tool(tool), subject(tool) {
    tool.getOptions().addString(
        "--html", "FILE", "write a page with charts and a table of the layers",
        pagePath);
    subject.addRunOptions();
    addEngineOption(tool.getOptions(), usesReference);
    tool.getReport()["worst"] = nullptr;
  }

  llvm::Expected<Status> run(ArrayRef<std::string> positional) override;

private:
  void measureLayers(Subject &twin);
  std::string getVerdict() const;
  void report();
  void writePage(raw_ostream &os, ArrayRef<std::string> paths) const;

  Tool &tool;
  Subject subject;
  std::string pagePath;
  bool usesReference = false;

  std::vector<LayerDistance> layers;
  /// Those that add any error, the worst first.
  std::vector<const LayerDistance *> ranked;
};

} // namespace

void Compare::measureLayers(Subject &twin) {
  DenseMap<Value, Value> matches =
      matchValues(subject.getGraph(), twin.getGraph());
  DenseSet<Value> matched(llvm::from_range, llvm::make_second_range(matches));
  SmallVector<Value> wanted =
      llvm::filter_to_vector(subject.getGraph().getValues(), [&](Value value) {
        return matched.contains(value);
      });
  DenseMap<Value, Comparer::Counterpart> counterparts;
  {
    DenseMap<Value, SharedTensor> tensors;
    for (auto &[value, tensor] :
         takeOrThrow(subject.run(wanted, {Precision::Declared, usesReference})))
      tensors[value] = std::make_shared<Tensor>(std::move(tensor));
    for (auto [value, counterpart] : matches)
      counterparts[value] = {subject.getGraph().getPlace(counterpart),
                             tensors.at(counterpart)};
  }
  tool.getConsole().setActivity("comparing");
  Comparer comparer(twin.getGraph(),
                    twin.getPieceEngines(usesReference, createJitStore()),
                    std::move(counterparts));
  comparer.run(takeOrThrow(twin.copyArguments(Precision::Declared)));
  layers = std::move(comparer.layers);
  if (layers.empty())
    throw std::invalid_argument(
        "the two models have no layer or result of the same name and shape");
  for (const LayerDistance &layer : layers)
    if (layer.own.getError() > 0)
      ranked.push_back(&layer);
  std::ranges::sort(ranked, {}, [](const LayerDistance *layer) {
    return std::pair(-layer->own.getError(), layer);
  });
}

std::string Compare::getVerdict() const {
  if (ranked.empty())
    return llvm::formatv("all {0} layers that were matched agree exactly",
                         layers.size());
  const LayerDistance &worst = *ranked.front();
  return makePrintable(
      llvm::formatv(
          "worst of {0} layers: {1}{2} adds an error of {3} by itself",
          layers.size(), worst.place.getLabel(), worst.place.getSurroundings(),
          formatFigure(worst.own.getError()))
          .str());
}

static llvm::json::Value toJSON(const LayerDistance &layer) {
  llvm::json::Object entry = toJSON(layer.place);
  entry["name"] = toValidUTF8(layer.place.name.empty() ? layer.place.value
                                                       : layer.place.name);
  entry["first"] = toJSON(layer.counterpart);
  entry["cosine"] = layer.total.getCosine();
  entry["psnr_db"] = figureToJSON(layer.total.getPsnr());
  entry["error"] = figureToJSON(layer.total.getError());
  entry["added_error"] = figureToJSON(layer.own.getError());
  return entry;
}

void Compare::report() {
  llvm::json::Object &fields = tool.getReport();
  fields["layers"] = llvm::json::Array(llvm::map_range(
      layers, [](const LayerDistance &layer) { return toJSON(layer); }));
  if (!ranked.empty())
    fields["worst"] = toJSON(*ranked.front());

  raw_ostream &os = tool.out();
  auto print = [&](const LayerDistance &layer) {
    os << llvm::format("  %-9.2e %-9.2e %-10.7f %6.1f   ", layer.own.getError(),
                       layer.total.getError(), layer.total.getCosine(),
                       layer.total.getPsnr())
       << layer.place.getLabel() << layer.place.getSurroundings() << "\n";
  };
  os << getVerdict() << "\n";
  if (ranked.empty())
    return;
  os << "  added     error     cosine     PSNR, dB layer\n";
  for (const LayerDistance *layer : ArrayRef(ranked).take_front(maxListed))
    print(*layer);
  os << "last layer:\n";
  print(layers.back());
}

void Compare::writePage(raw_ostream &os, ArrayRef<std::string> paths) const {
  StringRef agreement =
      "The two models give the same bits in every layer, for these inputs.";
  Chart own{"Added error",
            "What each layer adds by itself, when it is given the first "
            "model's operands.",
            agreement};
  Chart total{"Error",
              "The distance of each layer from the first model's, relative to "
              "the norm of that.",
              agreement};
  std::vector<Row> rows;
  for (const LayerDistance &layer : layers) {
    double added = own.figures.emplace_back(layer.own.getError());
    total.figures.push_back(layer.total.getError());
    Tone tone = added > 0 && 2 * added >= ranked.front()->own.getError()
                    ? Tone::Warn
                    : Tone::Fine;
    rows.push_back({layer.place,
                    added > 0 && &layer == ranked.front() ? Tone::Bad : tone,
                    {formatFigure(added), formatFigure(layer.total.getError()),
                     llvm::formatv("{0:f7}", layer.total.getCosine()),
                     formatFigure(layer.total.getPsnr())}});
  }
  Page page(os, getModelName(paths[1]) + " against " + getModelName(paths[0]),
            std::move(rows));
  page.writeVerdict(
      ranked.empty() ? Tone::Fine : Tone::Warn, getVerdict(),
      ranked.empty()
          ? ""
          : "If the results are too far off, give that layer more bits first.",
      "");
  for (const LayerDistance *layer : ArrayRef(ranked).take_front(maxListed / 2))
    page.writeEntry(
        layer == ranked.front() ? Tone::Bad : Tone::Warn,
        "adds " + formatFigure(layer->own.getError()), &layer->place,
        "PSNR " + formatFigure(layer->total.getPsnr()) + " dB after it");
  page.writeChart(own);
  page.writeChart(total);
  page.writeTable({"Added", "Error", "Cosine", "PSNR, dB"});
}

llvm::Expected<Status> Compare::run(ArrayRef<std::string> positional) {
  if (positional.size() != 2)
    return makeInputError("compare takes two models");
  if (llvm::Error error = subject.load(positional.front()))
    return error;
  llvm::Expected<std::unique_ptr<Subject>> twin =
      subject.loadTwin(positional.back());
  if (!twin)
    return twin.takeError();
  if (llvm::Error error = checkAllReplaceable(pagePath))
    return error;
  if (llvm::Error error = catchIntoError([&] { measureLayers(**twin); }))
    return error;
  report();
  if (!pagePath.empty())
    if (llvm::Error error = writeAtomically(pagePath, [&](raw_ostream &os) {
          writePage(os, positional);
          return llvm::Error::success();
        }))
      return error;
  return Status::Ok;
}

std::unique_ptr<Command> createCompare(Tool &tool) {
  return std::make_unique<Compare>(tool);
}

} // namespace mps::debug
