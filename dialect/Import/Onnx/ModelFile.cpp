#include "dialect/Import/Onnx/ModelFile.h"

#include "dialect/Support/Protobuf.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

using namespace llvm;
using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;

namespace mps::onnx {

/// Merges `bytes` into `message`, except that each payload of the field
/// `number` goes to `take`.
static bool mergeExcept(google::protobuf::MessageLite &message, StringRef bytes,
                        int number, function_ref<bool(StringRef)> take) {
  uint32_t wanted = WireFormatLite::MakeTag(
      number, WireFormatLite::WIRETYPE_LENGTH_DELIMITED);
  CodedInputStream input(bytes.bytes_begin(), static_cast<int>(bytes.size()));
  std::string others;
  for (size_t start = 0; start < bytes.size();
       start = input.CurrentPosition()) {
    uint32_t tag = input.ReadTag();
    if (tag != wanted) {
      if (!WireFormatLite::SkipField(&input, tag))
        return false;
      others += bytes.slice(start, input.CurrentPosition());
      continue;
    }
    int size = 0;
    if (!input.ReadVarintSizeAsInt(&size) || !input.Skip(size) ||
        !take(bytes.substr(input.CurrentPosition() - size, size)))
      return false;
  }
  return mergeMessage(message, others);
}

Expected<std::shared_ptr<const ModelFile>>
ModelFile::parse(std::unique_ptr<MemoryBuffer> buffer) {
  auto file = std::make_shared<ModelFile>(std::move(buffer));
  auto takeInitializer = [&](StringRef bytes) {
    TensorProto *tensor = file->model.mutable_graph()->add_initializer();
    return mergeExcept(*tensor, bytes, TensorProto::kRawDataFieldNumber,
                       [&](StringRef data) {
                         file->rawData[tensor] = data;
                         return true;
                       });
  };
  auto takeGraph = [&](StringRef bytes) {
    return mergeExcept(*file->model.mutable_graph(), bytes,
                       GraphProto::kInitializerFieldNumber, takeInitializer);
  };
  StringRef bytes = file->buffer->getBuffer();
  if (bytes.size() > INT_MAX ||
      !mergeExcept(file->model, bytes, ModelProto::kGraphFieldNumber,
                   takeGraph) ||
      !file->model.has_graph())
    return explainBadMessage(bytes, "ONNX");
  return file;
}

} // namespace mps::onnx
