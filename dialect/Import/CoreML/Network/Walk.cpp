#include "dialect/Import/CoreML/Network/Walk.h"

#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/CoreML/Network/Layer.h"
#include "dialect/Support/Nesting.h"

using namespace mlir;

namespace mps::coreml {

/// Inside a loop, these blobs say that it was left, and that this trip was.
static constexpr StringLiteral breakFlag = "\1break", skipFlag = "\1skip";

using Layers = ArrayRef<const LayerProto *>;
using Names = llvm::SetVector<StringRef>;

static Layers getLayers(const NetworkProto &network) {
  return {network.layers().data(), static_cast<size_t>(network.layers_size())};
}

static const LayerTable &getLayerTable() {
  static const LayerTable table = [] {
    LayerTable all;
    for (auto add : {addArithmeticLayers, addDenseLayers, addGeneratorLayers,
                     addIndexingLayers, addMovementLayers, addRecurrentLayers,
                     addSpatialLayers})
      add(all);
    return all;
  }();
  return table;
}

/// The blobs that `layers` may write.
static Names findWritten(Layers layers) {
  Names names;
  for (const LayerProto *layer : layers) {
    names.insert(layer->outputs().begin(), layer->outputs().end());
    if (layer->has_loop_break())
      names.insert(breakFlag);
    if (layer->has_loop_break() || layer->has_loop_continue())
      names.insert(skipFlag);
    for (const NetworkProto *arm :
         {&layer->branch().if_true(), &layer->branch().if_false()})
      names.set_union(findWritten(getLayers(*arm)));
    for (const NetworkProto *part :
         {&layer->loop().test(), &layer->loop().body()})
      for (StringRef name : findWritten(getLayers(*part)))
        if (name != breakFlag && name != skipFlag)
          names.insert(name);
  }
  return names;
}

/// Those that they write on every path.
static Names findAlwaysWritten(Layers layers) {
  Names names;
  for (const LayerProto *layer : layers) {
    if (findWritten(layer).contains(skipFlag))
      break;
    names.insert(layer->outputs().begin(), layer->outputs().end());
    Names others = findAlwaysWritten(getLayers(layer->branch().if_false()));
    for (StringRef name :
         findAlwaysWritten(getLayers(layer->branch().if_true())))
      if (others.contains(name))
        names.insert(name);
  }
  return names;
}

static Term isTrue(Term x) { return (x.apply("absolute") > 1e-6).reshape({}); }

namespace {

/// The blobs of one region. A layer may overwrite one of the regions around it.
class Blobs {
public:
  Blobs(Source &source, NamedTerms own) : own(std::move(own)), source(source) {}

  void run(Layers layers);

  NamedTerms own;

private:
  explicit Blobs(const Blobs *parent);

  Term find(StringRef name) const;
  Term get(StringRef name) const;
  Terms getAll(const Names &names) const;
  void setAll(const Names &names, ArrayRef<Term> values);
  void setFlag(StringRef name, bool isSet);

  void run(const LayerProto &layer);
  void runBranch(Term condition, Layers ifTrue, Layers ifFalse);
  void runLoop(const LayerProto::Loop &loop, Term count);

  Source &source;
  const Blobs *parent = nullptr;
  unsigned depth = 0;
};

} // namespace

Blobs::Blobs(const Blobs *parent)
    : source(parent->source), parent(parent), depth(parent->depth + 1) {
  if (depth >= maxRegionDepth)
    refuse("branches and loops that nest deeper than the limit of " +
           Twine(maxRegionDepth));
}

Term Blobs::find(StringRef name) const {
  Term value = own.lookup(name);
  return value || !parent ? value : parent->find(name);
}

Term Blobs::get(StringRef name) const {
  Term value = find(name);
  require(static_cast<bool>(value),
          "'" + name + "' is used before it is defined");
  return value;
}

Terms Blobs::getAll(const Names &names) const {
  return llvm::map_to_vector(names, [&](StringRef name) { return get(name); });
}

void Blobs::setAll(const Names &names, ArrayRef<Term> values) {
  for (auto [name, value] : llvm::zip(names, values))
    own[name] = value;
}

void Blobs::setFlag(StringRef name, bool isSet) {
  own[name] = source.builder.scalar(isSet, source.builder.getI1Type());
}

void Blobs::runBranch(Term condition, Layers ifTrue, Layers ifFalse) {
  Names names = findWritten(ifTrue), first = findAlwaysWritten(ifTrue),
        second = findAlwaysWritten(ifFalse);
  names.set_union(findWritten(ifFalse));
  names.remove_if([&](StringRef name) {
    return !find(name) && !(first.contains(name) && second.contains(name));
  });
  setAll(names, buildIf(source.builder, condition, [&](bool holds) {
           Blobs inner(this);
           inner.run(holds ? ifTrue : ifFalse);
           return inner.getAll(names);
         }));
}

void Blobs::runLoop(const LayerProto::Loop &loop, Term count) {
  Layers body = getLayers(loop.body()), test = getLayers(loop.test());
  auto runTest = [&](Blobs &blobs) {
    blobs.run(test);
    return test.empty() ? Term() : isTrue(blobs.get(loop.condition_name()));
  };
  if (!count && (loop.count() != 0 || test.empty()))
    count = source.builder.ints(loop.count());
  Term condition = runTest(*this);
  Names carried = findWritten(body);
  carried.set_union(findWritten(test));
  carried.remove_if([&](StringRef name) {
    return name == breakFlag || name == skipFlag || !find(name);
  });

  setAll(carried, buildLoop(source.builder, count, condition, getAll(carried),
                            [&](Term, Term, ArrayRef<Term> values) {
                              Blobs inner(this);
                              inner.setAll(carried, values);
                              inner.setFlag(breakFlag, false);
                              inner.setFlag(skipFlag, false);
                              inner.run(body);
                              Term goesOn = inner.get(breakFlag).apply("not");
                              if (Term holds = runTest(inner))
                                goesOn = goesOn & holds;
                              return Trip{goesOn, inner.getAll(carried), {}};
                            }));
}

void Blobs::run(const LayerProto &layer) {
  Layer view(source, layer,
             llvm::map_to_vector(layer.inputs(),
                                 [&](StringRef name) { return get(name); }));
  if (layer.has_branch()) {
    runBranch(isTrue(view.input()), getLayers(layer.branch().if_true()),
              getLayers(layer.branch().if_false()));
  } else if (layer.has_loop()) {
    runLoop(layer.loop(), view.has(0) ? view.integers(0) : Term());
  } else if (layer.has_loop_break() || layer.has_loop_continue()) {
    require(static_cast<bool>(find(skipFlag)), "is outside a loop");
    setFlag(skipFlag, true);
    if (layer.has_loop_break())
      setFlag(breakFlag, true);
  } else if (layer.has_custom()) {
    refuse("the custom layer '" + layer.custom().class_name() +
           "', whose code is in the app and not in this file; convert the "
           "model again with that "
           "layer spelled out in built-in ops");
  } else {
    auto conversion = getLayerTable().find(layer.kind_case());
    if (conversion == getLayerTable().end())
      refuse("a layer of no kind that we know");
    Terms results = conversion->second(view);
    require(layer.outputs_size() <= std::ssize(results),
            "has too many outputs");
    // A network has no scalars.
    for (auto [name, result] : llvm::zip(layer.outputs(), results))
      own[name] =
          (result.hasRank() && result.rank() == 0 ? result.reshape(1) : result)
              .toF32();
  }
}

void Blobs::run(Layers layers) {
  while (!layers.empty()) {
    const LayerProto *layer = layers.consume_front();
    source.countOp();
    require(
        llvm::none_of(layer->outputs(),
                      [](StringRef name) { return name.starts_with("\1"); }),
        "a blob's name starts with a control character");
    convertNamed(source.builder, "layer", layer->name(), [&] { run(*layer); });
    if (!layers.empty() && findWritten(layer).contains(skipFlag))
      runBranch(get(skipFlag), {}, std::exchange(layers, {}));
  }
}

void convertLayers(Source &source, const NetworkProto &network,
                   NamedTerms &blobs) {
  Blobs top(source, std::move(blobs));
  top.run(getLayers(network));
  blobs = std::move(top.own);
}

} // namespace mps::coreml
