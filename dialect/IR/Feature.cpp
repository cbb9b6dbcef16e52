#include "dialect/IR/Feature.h"

#include "dialect/IR/Dialect.h"
#include "dialect/IR/ShapeRules.h"
#include "dialect/Support/Spelling.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace mps {

StringRef Feature::getText(StringRef key) const {
  auto text = fields ? fields.getAs<StringAttr>(key) : nullptr;
  return text ? text.getValue() : "";
}

ArrayRef<Attribute> Feature::getList(StringRef key) const {
  auto list = fields ? fields.getAs<ArrayAttr>(key) : nullptr;
  return list ? list.getValue() : ArrayRef<Attribute>();
}

bool Feature::isImage() const {
  return llvm::is_contained({"RGB", "BGR", "gray", "gray16"}, getKind());
}

std::vector<std::string> Feature::getLabels() const {
  std::vector<std::string> labels;
  for (Attribute label : getList("labels")) {
    auto text = dyn_cast<StringAttr>(label);
    labels.push_back(text ? text.str() : "");
    if (isInt64Attr(label))
      labels.back() = std::to_string(getInt64(cast<IntegerAttr>(label)));
  }
  return labels;
}

SmallVector<ArrayRef<int64_t>> Feature::getShapeBounds() const {
  SmallVector<ArrayRef<int64_t>> all;
  for (Attribute entry : getList("shapes"))
    if (auto bounds = dyn_cast<DenseI64ArrayAttr>(entry);
        bounds && bounds.size() % 2 == 0)
      all.push_back(bounds.asArrayRef());
  return all;
}

static bool isWithin(ArrayRef<int64_t> bounds, ArrayRef<int64_t> shape) {
  return bounds.size() == 2 * shape.size() &&
         llvm::all_of(llvm::seq(shape.size()), [&](size_t axis) {
           int64_t greatest = bounds[2 * axis + 1];
           return shape[axis] >= bounds[2 * axis] &&
                  (greatest < 0 || shape[axis] <= greatest);
         });
}

/// For example "[1, 8..512]".
static std::string formatBounds(ArrayRef<int64_t> bounds) {
  std::vector<std::string> axes;
  for (size_t i = 0; i < bounds.size(); i += 2) {
    axes.push_back(std::to_string(bounds[i]));
    if (bounds[i + 1] != bounds[i])
      axes.back() +=
          bounds[i + 1] < 0 ? ".." : ".." + std::to_string(bounds[i + 1]);
  }
  return "[" + llvm::join(axes, ", ") + "]";
}

std::optional<std::string> Feature::checkShape(StringRef name,
                                               ArrayRef<int64_t> shape) const {
  SmallVector<ArrayRef<int64_t>> all = getShapeBounds();
  if (all.empty() || llvm::any_of(all, [&](ArrayRef<int64_t> bounds) {
        return isWithin(bounds, shape);
      }))
    return std::nullopt;
  return llvm::formatv(
      "the input '{0}' has the shape {1}, but a device takes only {2}", name,
      formatShape(shape),
      llvm::join(llvm::map_to_vector(all, formatBounds), " or "));
}

std::optional<std::vector<int64_t>> Feature::getFirstShape() const {
  SmallVector<ArrayRef<int64_t>> all = getShapeBounds();
  if (all.empty())
    return std::nullopt;
  std::vector<int64_t> shape;
  for (size_t i = 0; i < all.front().size(); i += 2)
    shape.push_back(std::max<int64_t>(all.front()[i], 1));
  return shape;
}

llvm::json::Value Feature::toJSON() const {
  llvm::json::Array labels, shapes;
  for (auto [label, text] : llvm::zip(getList("labels"), getLabels()))
    labels.push_back(isInt64Attr(label)
                         ? llvm::json::Value(getInt64(cast<IntegerAttr>(label)))
                         : toValidUTF8(text));
  for (ArrayRef<int64_t> bounds : getShapeBounds())
    shapes.push_back(llvm::json::Array(bounds));
  return llvm::json::Object{{"alias", toValidUTF8(getAlias())},
                            {"kind", toValidUTF8(getKind())},
                            {"labels", std::move(labels)},
                            {"shapes", std::move(shapes)}};
}

} // namespace mps
