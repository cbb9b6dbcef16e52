#include "lowering/Aot/Header.h"

using namespace llvm;

namespace mps {

/// A name from a model must not end the comment that it stands in.
static std::string makeHarmless(StringRef name) {
  std::string text = name.str();
  std::ranges::replace_if(
      text, [](char c) { return !isPrint(c) || StringRef("*?\\").contains(c); },
      '_');
  return text;
}

static void writePorts(StringRef kind, ArrayRef<PortSpec> ports,
                       raw_ostream &os) {
  for (auto [index, port] : enumerate(ports))
    os << " *   " << kind << " " << index << ": " << makeHarmless(port.name)
       << ", " << port.str() << (port.isState ? ", updated in place\n" : "\n");
}

void writeHeader(const Artifact &artifact, StringRef openSymbol, StringRef api,
                 raw_ostream &os) {
  os << headerMark << " The model is declared at the end. */\n\n"
     << api << "\n/* Opens the model, which is compiled for " << artifact.cpu
     << ". `options` may be NULL.\n * Its weights are in "
     << makeHarmless(artifact.weights.fileName)
     << ", beside the program or library that holds it.\n";
  writePorts("input", artifact.signature.inputs, os);
  writePorts("output", artifact.signature.outputs, os);
  os << " */\n#ifdef __cplusplus\nextern \"C\"\n#endif\nmps_status *"
     << openSymbol << "(const mps_options *options, mps_model **model);\n";
}

} // namespace mps
