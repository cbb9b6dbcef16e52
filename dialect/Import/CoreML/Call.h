// An op as its conversion sees it, and the table of conversions.

#ifndef MPS_DIALECT_IMPORT_COREML_CALL_H
#define MPS_DIALECT_IMPORT_COREML_CALL_H

#include "dialect/Import/ImportBuilder.h"
#include "llvm/ADT/StringSet.h"
#include <variant>

namespace mps::coreml {

using namespace importer;

class OperationProto;
class Scope;
class TypeProto;
class ValueProto;

/// What a name stands for.
struct Binding {
  /// Null for a string or a list.
  Term tensor;
  /// As the model declares it. The tensor's own type may be more exact.
  const TypeProto *type = nullptr;
  /// Set for a constant.
  const ValueProto *literal = nullptr;
  /// The tensor is a variable.
  bool isState = false;
  /// Set for a Parameter that is a string.
  llvm::StringRef text = {};
};

/// An operand of an op that no program holds. A null tensor is left out.
struct Parameter {
  Parameter(llvm::StringRef name, Term tensor)
      : name(name), value(tensor ? Terms(tensor) : Terms()) {}
  Parameter(llvm::StringRef name, Terms tensors)
      : name(name), value(std::move(tensors)) {}
  Parameter(llvm::StringRef name, Shape numbers)
      : name(name), value(std::move(numbers)) {}
  Parameter(llvm::StringRef name, std::integral auto number)
      : name(name), value(Shape{number}) {}
  Parameter(llvm::StringRef name, std::floating_point auto number)
      : name(name), value(double{number}) {}
  Parameter(llvm::StringRef name, llvm::StringRef text)
      : name(name), value(text) {}

  llvm::StringRef name;
  std::variant<Terms, Shape, double, llvm::StringRef> value;
};

/// It notes which parameters are asked for. Ignoring any other could change the
/// numbers, so checkAllRead refuses it.
class Call {
public:
  Call(Scope &scope, const OperationProto &proto);
  /// Its results are of f32, and of any shape.
  Call(Scope &scope, llvm::ArrayRef<Parameter> parameters, size_t resultCount);

  bool has(llvm::StringRef name) const { return arguments.contains(name); }
  Term input(llvm::StringRef name = "x");
  /// Null if absent.
  Term optional(llvm::StringRef name) {
    return has(name) ? input(name) : Term();
  }
  /// A parameter in the element type of `other`. Null if absent, unless there
  /// is a fallback.
  Term optionalLike(llvm::StringRef name, Term other,
                    std::optional<double> fallback = {});
  Term inputLike(llvm::StringRef name, Term other) {
    return input(name).castLike(other);
  }
  Terms inputs(llvm::StringRef name);
  mlir::TensorType getDeclaredType(llvm::StringRef name);
  Term getVariable(llvm::StringRef name);
  /// The bytes of a constant, as unsigned numbers of `width` bits.
  Term getPacked(llvm::StringRef name, llvm::ArrayRef<int64_t> shape,
                 unsigned width);

  // These must be constants. One with no fallback is required.
  Shape getInts(llvm::StringRef name, std::optional<Shape> fallback = {});
  int64_t getInt(llvm::StringRef name, std::optional<int64_t> fallback = {});
  bool getFlag(llvm::StringRef name, bool fallback = false) {
    return getInt(name, fallback) != 0;
  }
  /// `count` integers from `lowest` to 2^31, which default to `lowest`.
  Shape getSizes(llvm::StringRef name, size_t count, int64_t lowest);
  int64_t getCount(llvm::StringRef name) { return getSizes(name, 1, 1)[0]; }
  double getNumber(llvm::StringRef name, std::optional<double> fallback = {});
  llvm::StringRef getString(llvm::StringRef name);
  /// One of `choices`, by default the first, in either case.
  llvm::StringRef getChoice(llvm::StringRef name,
                            llvm::ArrayRef<llvm::StringRef> choices);
  /// For a parameter that has no bearing on our results.
  void ignore(llvm::StringRef name) { readNames.insert(name); }

  size_t getResultCount() const { return resultCount; }
  /// Differs from op to op.
  int64_t getOrdinal() const;
  /// The type that the model declares.
  mlir::TensorType getResultType(int index = 0) const;
  /// Converts one of the op's blocks at the insertion point.
  Terms inlineBlock(int index, llvm::ArrayRef<Term> values = {});

  void checkAllRead() const;

  ImportBuilder &builder;

private:
  llvm::ArrayRef<Binding> findAll(llvm::StringRef name);
  const Binding &find(llvm::StringRef name);

  Scope &scope;
  const OperationProto *proto = nullptr;
  size_t resultCount;
  llvm::StringMap<llvm::SmallVector<Binding, 1>> arguments;
  llvm::StringSet<> readNames;
};

/// A result is rounded to its declared type afterwards, so a formula may leave
/// it in f32, or an index in si64.
using Conversion = std::function<Terms(Call &)>;
using ConversionTable = llvm::StringMap<Conversion>;

void addActivations(ConversionTable &table);
void addCompression(ConversionTable &table);
void addConvolutions(ConversionTable &table);
void addElementwise(ConversionTable &table);
void addIndexing(ConversionTable &table);
void addLinearAlgebra(ConversionTable &table);
void addLists(ConversionTable &table);
void addMovement(ConversionTable &table);
void addNormalization(ConversionTable &table);
void addRandom(ConversionTable &table);
void addRecurrent(ConversionTable &table);
void addReductions(ConversionTable &table);
void addRegions(ConversionTable &table);
void addResampling(ConversionTable &table);
void addSlicing(ConversionTable &table);
void addStructure(ConversionTable &table);
void addSuppression(ConversionTable &table);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_CALL_H
