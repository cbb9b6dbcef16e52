#ifndef MPS_RUNTIME_API_APIMODEL_H
#define MPS_RUNTIME_API_APIMODEL_H

#include "runtime/Api/Handles.h"
#include "runtime/Api/Types.h"
#include "runtime/Io/FileContent.h"

#include <functional>
#include <list>
#include <span>

namespace mps {

struct PortSpec {
  bool isStatic() const;
  bool fits(std::span<const int64_t> shape) const;
  /// For example "?x3xf32".
  std::string str() const;
  /// A compiled model may have been given a shape that its default lacks.
  bool isOptional() const {
    return !defaultElement.empty() && fits(defaultShape);
  }
  Tensor makeDefault() const;

  std::string name;
  /// An extent may be MPS_DYNAMIC.
  TensorSpec spec;
  bool hasRank = true;
  bool isState = false;
  /// An input may be given in this type too.
  ElementType otherType = spec.type;
  /// The bytes that fill an input's default, if it has one.
  std::string defaultElement;
  std::vector<int64_t> defaultShape;
  MPS_FIELDS(name, spec, hasRank, isState, otherType, defaultElement,
             defaultShape)
};

struct ModelSignature {
  std::vector<PortSpec> inputs;
  std::vector<PortSpec> outputs;
  MPS_FIELDS(inputs, outputs)
};

/// An mps_model, less the computing. It checks all that callers pass.
class ApiModel : public mps_model {
public:
  virtual ~ApiModel() = default;
  ApiModel(const ApiModel &) = delete;
  ApiModel &operator=(const ApiModel &) = delete;

  /// Gives the model that `make` returns, which watches the files that were
  /// mapped meanwhile, and refuses to run once one of them has changed.
  static mps_model *
  load(const std::function<std::unique_ptr<ApiModel>()> &make);

protected:
  /// A `threadCount` of 0 leaves it to the calling thread.
  ApiModel(ModelSignature signature, int threadCount, std::string warningText);

  const ModelSignature &getSignature() const { return signature; }

  /// As Runnable::run. The arguments fit the signature.
  virtual void compute(std::span<Tensor> arguments,
                       std::vector<Tensor> &results) = 0;
  virtual void resetVariables() = 0;

private:
  void check(std::span<const mps_tensor> given,
             std::span<const mps_tensor> wanted) const;
  void checkAndCompute(std::span<const mps_tensor> given,
                       std::span<mps_tensor> wanted);

  ModelSignature signature;
  FileWatch files;
  int threadCount;
  std::string warningText;
  /// The inputs, then the outputs.
  std::vector<mps_port> ports;
  std::vector<const mps_port *> portAddresses;
  std::list<std::pair<Tensor, mps_tensor>> defaultTensors;
  std::vector<const mps_tensor *> defaultAddresses;
};

} // namespace mps

#endif // MPS_RUNTIME_API_APIMODEL_H
