// ONNX asks for sorted nodes. Tools that edit graphs leave them unsorted, and
// ONNX Runtime takes that.

#ifndef MPS_DIALECT_IMPORT_ONNX_NODEORDER_H
#define MPS_DIALECT_IMPORT_ONNX_NODEORDER_H

#include "dialect/Import/Onnx/Schema.pb.h"

#include <vector>

namespace mps::onnx {

/// Each node after those that it reads from, and otherwise as they are listed.
/// A cycle leaves some node before its input.
std::vector<const NodeProto *>
sortNodes(const google::protobuf::RepeatedPtrField<NodeProto> &nodes);

} // namespace mps::onnx

#endif // MPS_DIALECT_IMPORT_ONNX_NODEORDER_H
