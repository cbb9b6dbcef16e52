// A node as its conversion sees it, and the table of conversions.

#ifndef MPS_DIALECT_IMPORT_ONNX_NODE_H
#define MPS_DIALECT_IMPORT_ONNX_NODE_H

#include "dialect/Import/ImportBuilder.h"
#include "llvm/ADT/StringSet.h"

namespace mps::onnx {

using namespace importer;

class AttributeProto;
class Scope;
struct Source;

using AttributeMap = llvm::StringMap<const AttributeProto *>;

/// It notes which inputs and attributes are asked for. Ignoring any other could
/// change the numbers, so checkAllRead refuses it.
class Node {
public:
  Node(Scope &scope, Terms operands, AttributeMap attributes,
       llvm::SmallVector<bool> wantedOutputs);

  Term input(size_t index);
  /// Null if absent.
  Term optional(size_t index);
  llvm::ArrayRef<Term> inputs(size_t first = 0);
  /// An input that older opsets spell as a list of integers. Null if absent.
  Term inputOrInts(size_t index, llvm::StringRef name);

  size_t getOutputCount() const { return wantedOutputs.size(); }
  bool wants(size_t output) const {
    return output < wantedOutputs.size() && wantedOutputs[output];
  }

  // An attribute with no fallback is required.
  bool has(llvm::StringRef name) const { return attributes.contains(name); }
  int64_t getInt(llvm::StringRef name, std::optional<int64_t> fallback = {});
  bool getFlag(llvm::StringRef name, bool fallback = false) {
    return getInt(name, fallback) != 0;
  }
  /// An integer from 1 to 2^31.
  int64_t getCount(llvm::StringRef name, std::optional<int64_t> fallback = {});
  float getFloat(llvm::StringRef name, std::optional<float> fallback = {});
  Shape getInts(llvm::StringRef name, llvm::ArrayRef<int64_t> fallback = {});
  /// `count` integers from `lowest` to 2^31, which default to `lowest`.
  Shape getSizes(llvm::StringRef name, size_t count, int64_t lowest);
  llvm::SmallVector<float> getFloats(llvm::StringRef name);
  llvm::StringRef getString(llvm::StringRef name);
  llvm::SmallVector<llvm::StringRef> getStrings(llvm::StringRef name);
  /// One of `choices`, by default the first.
  llvm::StringRef getChoice(llvm::StringRef name,
                            llvm::ArrayRef<llvm::StringRef> choices);
  mlir::Type getType(llvm::StringRef name, mlir::Type fallback = {});
  /// A tensor, number or list of numbers, as a constant.
  Term getTensor(llvm::StringRef name);
  /// Converts a graph attribute at the insertion point.
  Terms inlineGraph(llvm::StringRef name, llvm::ArrayRef<Term> arguments);
  /// For an attribute that has no bearing on our results.
  void ignore(llvm::StringRef name) { readAttributes.insert(name); }

  /// Refuses any input from `first` on.
  void refuseInputs(size_t first);

  void checkAllRead() const;
  Source &getSource() const;

  ImportBuilder &builder;
  const int64_t opset;

private:
  enum class Kind;
  const AttributeProto *find(llvm::StringRef name, Kind kind, bool isRequired);

  Scope &scope;
  Terms operands;
  AttributeMap attributes;
  llvm::SmallVector<bool> wantedOutputs;
  llvm::StringSet<> readAttributes;
  size_t readInputCount = 0;
};

using Conversion = std::function<Terms(Node &)>;
using ConversionTable = llvm::StringMap<Conversion>;

void addActivations(ConversionTable &table);
void addAttention(ConversionTable &table);
void addControlFlow(ConversionTable &table);
void addConvolutions(ConversionTable &table);
void addDetection(ConversionTable &table);
void addElementwise(ConversionTable &table);
void addGenerators(ConversionTable &table);
void addGridSampling(ConversionTable &table);
void addIndexing(ConversionTable &table);
void addLinearAlgebra(ConversionTable &table);
void addMovement(ConversionTable &table);
void addNormalization(ConversionTable &table);
void addPacking(ConversionTable &table);
void addQuantization(ConversionTable &table);
void addRandom(ConversionTable &table);
void addRecurrent(ConversionTable &table);
void addReductions(ConversionTable &table);
void addRegions(ConversionTable &table);
void addResampling(ConversionTable &table);
void addSequences(ConversionTable &table);
void addSets(ConversionTable &table);
void addSignal(ConversionTable &table);

// Those of the domain com.microsoft, as "com.microsoft::Op".
void addAttentionContrib(ConversionTable &table);
void addFusedContrib(ConversionTable &table);
void addQuantizedContrib(ConversionTable &table);

} // namespace mps::onnx

#endif // MPS_DIALECT_IMPORT_ONNX_NODE_H
