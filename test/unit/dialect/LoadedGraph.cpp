#include "test/unit/dialect/LoadedGraph.h"

#include "dialect/Formats/Registration.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"

using namespace llvm;

namespace mps::test {

const StringLiteral sampleText = R"(
"mps.module"() ({
  "mps.func"() <{sym_name = "main", arg_attrs = [{mps.arg0 = "image"}],
      function_type = (tensor<1x1x3x3xf32>) -> tensor<9xf32>}> ({
  ^bb0(%x: tensor<1x1x3x3xf32>):
    %w = "mps.constant"() <{value = #mps.buffer_tensor<gain> : tensor<1x1x1x1xf32>}> : () -> tensor<1x1x1x1xf32>
    %shape = "mps.constant"() <{value = dense<9> : tensor<1xsi32>}> : () -> tensor<1xsi32>
    %0 = "mps.conv_2d"(%x, %w) <{data_layout = #mps.tensor_data_layout<NCHW>,
        weights_layout = #mps.tensor_data_layout<OIHW>}>
        : (tensor<1x1x3x3xf32>, tensor<1x1x1x1xf32>) -> tensor<1x1x3x3xf32>
    %1 = "mps.reshape"(%0, %shape) : (tensor<1x1x3x3xf32>, tensor<1xsi32>) -> tensor<9xf32>
    %2 = "mps.sigmoid"(%1) : (tensor<9xf32>) -> tensor<9xf32> loc(fused["gate"("net.py":3:1), "net.py":9:1])
    "mps.return"(%2) : (tensor<9xf32>) -> ()
  }) : () -> ()
}) : () -> ()
{-# dialect_resources: { mps: { gain: "0x04000000DB0F4940" } } #-}
)";

LoadedGraph::LoadedGraph(StringRef content) {
  mlir::DialectRegistry registry;
  registerMPSDialect(registry);
  context.appendDialectRegistry(registry);
  context.loadAllAvailableDialects();

  auto buffer = WritableMemoryBuffer::getNewUninitMemBuffer(
      content.size(), "graph", Align(fileAlignment));
  copy(content, buffer->getBufferStart());
  auto file = std::make_shared<SourceMgr>();
  file->AddNewSourceBuffer(std::move(buffer), SMLoc());
  Error failure = readGraph(file, &context, summary).moveInto(root);
  isUnsupported = failure.isA<UnsupportedError>();
  error = toString(std::move(failure));
}

std::string LoadedGraph::print() const {
  std::string text;
  raw_string_ostream os(text);
  if (root)
    root.get()->print(os);
  return root ? text : error;
}

std::string LoadedGraph::write(const BytecodeOptions &options) const {
  std::string bytes;
  raw_string_ostream os(bytes);
  if (root)
    cantFail(writeBytecode(root.get(), os, options));
  return bytes;
}

} // namespace mps::test
