#include "dialect/Import/CoreML/Kinds.h"

#include "dialect/Formats/Survey/Survey.h"
#include "dialect/Import/CoreML/Scope.h"
#include "dialect/Support/Errors.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

using namespace mlir;

namespace mps::coreml {

const google::protobuf::RepeatedPtrField<ModelProto> &
getStages(const ModelProto &model) {
  if (model.has_classifying_pipeline())
    return model.classifying_pipeline().pipeline().stages();
  return (model.has_regressing_pipeline()
              ? model.regressing_pipeline().pipeline()
              : model.pipeline())
      .stages();
}

const NetworkProto *findNetwork(const ModelProto &model) {
  if (model.has_classifier())
    return &model.classifier();
  if (model.has_regressor())
    return &model.regressor();
  return model.has_network() ? &model.network() : nullptr;
}

namespace {

struct RefusedKind {
  int field;
  StringLiteral name, advice;
};

} // namespace

static constexpr StringLiteral classical =
    "it is no neural network; run it in the library that it was trained with, "
    "or on a Mac";
static constexpr StringLiteral builtIn =
    "it rests on a model or code that is part of Apple's systems, so only they "
    "can run it";

static constexpr RefusedKind refusedKinds[] = {
    {300, "glmRegressor", classical},
    {301, "supportVectorRegressor", classical},
    {302, "treeEnsembleRegressor", classical},
    {304, "bayesianProbitRegressor", classical},
    {400, "glmClassifier", classical},
    {401, "supportVectorClassifier", classical},
    {402, "treeEnsembleClassifier", classical},
    {404, "kNearestNeighborsClassifier", classical},
    {501, "itemSimilarityRecommender", classical},
    {555, "customModel", "its code is in the app, and not in this file"},
    {556, "linkedModel", "it only names another model; give that one"},
    {560, "classConfidenceThresholding", classical},
    {600, "oneHotEncoder", classical},
    {601, "imputer", classical},
    {602, "featureVectorizer", classical},
    {603, "dictVectorizer", classical},
    {604, "scaler", classical},
    {606, "categoricalMapping", classical},
    {607, "normalizer", classical},
    {609, "arrayFeatureExtractor", classical},
    {2000, "textClassifier", builtIn},
    {2001, "wordTagger", builtIn},
    {2002, "visionFeaturePrint", builtIn},
    {2003, "soundAnalysisPreprocessing", builtIn},
    {2004, "gazetteer", builtIn},
    {2005, "wordEmbedding", builtIn},
    {2006, "audioFeaturePrint", builtIn},
    {3000, "serializedModel", builtIn}};

/// The schema lacks these kinds, so they are among the fields that it skipped.
static llvm::Error refuseKind(const ModelProto &model) {
  using google::protobuf::internal::WireFormatLite;
  StringRef skipped = model.unknown_fields();
  google::protobuf::io::CodedInputStream input(
      skipped.bytes_begin(), static_cast<int>(skipped.size()));
  for (uint32_t tag = input.ReadTag();
       tag != 0 && WireFormatLite::SkipField(&input, tag);
       tag = input.ReadTag())
    for (const RefusedKind &kind : refusedKinds)
      if (kind.field == WireFormatLite::GetTagFieldNumber(tag))
        return makeUnsupportedError(
            "unsupported: a Core ML model of the kind '" + kind.name +
            "': " + kind.advice);
  return makeUnsupportedError(
      "unsupported: a Core ML model of no kind that we know");
}

static constexpr unsigned newestOpset = 9;

namespace {

/// Notes all the ops and types that we lack, so that one error can list them.
struct SupportCheck {
  void visit(const TypeProto &type) {
    int64_t code = type.tensor().data_type();
    if (type.has_state())
      visit(type.state().wrapped());
    else if (type.has_list())
      visit(type.list().element());
    else if (!type.has_tensor())
      survey.noteUnsupported("Core ML types", "tuple or dictionary");
    else if (!findElementType(code, builder))
      survey.noteUnsupported("Core ML types", getTypeName(code));
  }

  void visit(const BlockProto &block) {
    for (const OperationProto &op : block.operations()) {
      if (!isKnownOp(op.type()))
        survey.noteUnsupported("Core ML ops", op.type());
      for (const PortProto &port : op.outputs())
        if (!isSymbolic(port.type()) ||
            (op.type() != "const" && op.type() != "classify"))
          visit(port.type());
      for (const BlockProto &inner : op.blocks())
        visit(inner);
    }
  }

  llvm::Error run(const ProgramProto &program) {
    for (const ProgramProto::Entry &function : program.functions()) {
      StringRef opset = function.value().opset();
      unsigned version = 0;
      if (!opset.consume_front("CoreML") || opset.getAsInteger(10, version) ||
          version > newestOpset)
        survey.noteUnsupported("Core ML opsets", function.value().opset());
      for (const PortProto &input : function.value().inputs())
        visit(input.type());
      for (const FunctionProto::Entry &body : function.value().bodies())
        if (body.key() == function.value().opset())
          visit(body.value());
    }
    return survey.checkSupported();
  }

  Builder builder;
  Survey survey{builder.getContext()};
};

} // namespace

llvm::Error checkSupported(const ModelProto &model, MLIRContext *context) {
  if (model.kind_case() == ModelProto::KIND_NOT_SET)
    return refuseKind(model);
  // A pipeline's last stage says best what it is.
  for (const ModelProto &stage : llvm::reverse(getStages(model)))
    if (llvm::Error error = checkSupported(stage, context))
      return error;
  return SupportCheck{Builder(context)}.run(model.program());
}

} // namespace mps::coreml
