#include "tools/Common/InputShapes.h"

#include "dialect/IR/ShapeRules.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Spelling.h"
#include "tools/Common/Literal.h"

using namespace llvm;

namespace mps {

void InputShapes::addTo(OptionParser &parser) {
  parser.addList("--shape", "NAME=DIMS",
                 "the shape of a dynamic input, such as x=2x3",
                 [this](StringRef text) -> Error {
                   if (!text.contains('='))
                     return makeInputError("expected NAME=DIMS, such as x=2x3");
                   auto [input, extents] = text.rsplit('=');
                   return parseShape(extents).moveInto(shapes[input.str()]);
                 });
}

Expected<SmallVector<Shape>>
InputShapes::bind(std::vector<PortSpec> &inputs) const {
  auto names =
      map_to_vector(inputs, [](const PortSpec &port) { return port.name; });
  for (const std::string &given : make_first_range(shapes))
    if (!is_contained(names, given))
      return makeInputError("the model has no input '" + given + "'" +
                            offerNames(given, names));

  std::vector<std::string> unbound;
  for (PortSpec &port : inputs) {
    auto given = shapes.find(port.name);
    if (given == shapes.end()) {
      if (!port.isStatic())
        unbound.push_back("'" + port.name + "' (" + port.str() + ")");
      continue;
    }
    TensorSpec spec{port.spec.type, given->second};
    if (!fitsElementLimit(spec.shape))
      return makeInputError("--shape: the input '" + port.name +
                            "' cannot be " + spec.str() +
                            "; the limit is 2^48 elements");
    if (!port.fits(spec.shape))
      return makeInputError("--shape: the input '" + port.name + "' is " +
                            port.str() + ", and cannot be " + spec.str());
    port.spec = spec;
    port.hasRank = true;
  }
  if (unbound.empty())
    return map_to_vector(inputs, [](const PortSpec &port) {
      return Shape(ArrayRef(port.spec.shape));
    });
  return makeInputError("dynamic inputs need --shape NAME=DIMS: " +
                        join(unbound, ", "));
}

} // namespace mps
