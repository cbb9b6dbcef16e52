// Walks the ops of a block, and keeps the values that they name.

#ifndef MPS_DIALECT_IMPORT_COREML_SCOPE_H
#define MPS_DIALECT_IMPORT_COREML_SCOPE_H

#include "dialect/Import/CoreML/Call.h"
#include "dialect/Import/CoreML/Constants.h"

namespace mps::coreml {

/// What all the scopes of a model share.
struct Source {
  /// Refuses to go past the limit.
  void countOp();

  ImportBuilder &builder;
  ConstantReader constants;
  /// Counts a block's ops each time that it is converted.
  int64_t opCount = 0;
};

bool isKnownOp(llvm::StringRef type);

/// Converts an op of an ML Program that stands for something else.
Terms invoke(Source &source, llvm::StringRef type,
             llvm::ArrayRef<Parameter> parameters, size_t resultCount = 1);

/// Gives the ops that `convert` builds the location `name`, and starts the
/// message of a failure with `kind` and that name.
void convertNamed(GraphBuilder &builder, llvm::StringRef kind,
                  llvm::StringRef name, llvm::function_ref<void()> convert);

class Scope {
public:
  /// It sees the values of its parent too.
  explicit Scope(Source &source, const Scope *parent = nullptr)
      : source(source), parent(parent) {}

  void define(llvm::StringRef name, Binding binding);
  Binding lookup(llvm::StringRef name) const;
  Binding bind(const ValueProto &literal);

  /// Gives the outputs of a block whose inputs have been defined.
  Terms convert(const BlockProto &block);

  Source &getSource() const { return source; }

private:
  void convert(const OperationProto &op);

  Source &source;
  const Scope *parent;
  llvm::StringMap<Binding> values;
};

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_SCOPE_H
