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
                   return parseShape(extents, /*mayBeOpen=*/true)
                       .moveInto(shapes[input.str()]);
                 });
}

/// An open extent leaves one that the model fixes as it is.
static Error applyShape(PortSpec &port, const std::vector<int64_t> &shape) {
  PortSpec given{.spec = {port.spec.type, shape}};
  for (auto [extent, declared] : zip(given.spec.shape, port.spec.shape))
    if (extent == MPS_DYNAMIC)
      extent = declared;
  if (!port.fits(given.spec.shape))
    return makeInputError("--shape: the input '" + port.name + "' is " +
                          port.str() + ", and cannot be " + given.str());
  Shape least(ArrayRef(given.spec.shape));
  std::ranges::replace(least, MPS_DYNAMIC, 1);
  if (!fitsElementLimit(least))
    return makeInputError("--shape: the input '" + port.name + "' cannot be " +
                          given.str() + "; the limit is 2^48 elements");
  port.spec = given.spec;
  port.hasRank = true;
  return Error::success();
}

Expected<SmallVector<Shape>> InputShapes::bind(std::vector<PortSpec> &inputs,
                                               bool mayStayOpen) const {
  auto names =
      map_to_vector(inputs, [](const PortSpec &port) { return port.name; });
  for (const std::string &given : make_first_range(shapes))
    if (!is_contained(names, given))
      return makeInputError("the model has no input '" + given + "'" +
                            offerNames(given, names));

  std::vector<std::string> unbound;
  for (PortSpec &port : inputs) {
    if (auto given = shapes.find(port.name); given != shapes.end())
      if (Error error = applyShape(port, given->second))
        return error;
    if (mayStayOpen ? !port.hasRank : !port.isStatic())
      unbound.push_back("'" + port.name + "' (" + port.str() + ")");
  }
  if (unbound.empty())
    return map_to_vector(inputs, [](const PortSpec &port) {
      return Shape(ArrayRef(port.spec.shape));
    });
  return makeInputError("dynamic inputs need --shape NAME=DIMS: " +
                        join(unbound, ", "));
}

} // namespace mps
