#include "dialect/Import/Constants.h"

#include "dialect/Support/Files.h"

using namespace mlir;

namespace mps::importer {

/// A larger constant is a weight, and stays out of the IR.
static constexpr int64_t maxInlineElements = 128;

template <typename T>
static T unwrap(llvm::Expected<T> result) {
  if (!result)
    reject(llvm::toString(result.takeError()));
  return std::move(*result);
}

Bytes DataFiles::read(StringRef name, uint64_t offset,
                      std::optional<uint64_t> length) {
  std::shared_ptr<llvm::MemoryBuffer> &file = files[name];
  if (!file)
    file = unwrap(readFile(unwrap(resolveInside(folder, name))));
  StringRef data = file->getBuffer();
  require(offset <= data.size() && length.value_or(0) <= data.size() - offset,
          "'" + name + "' is too short for the data at offset " +
              Twine(offset));
  return {data.substr(offset, length.value_or(StringRef::npos)), file,
          file->getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap};
}

RankedTensorType getConstantType(ArrayRef<int64_t> shape, Type element,
                                 const Twine &subject) {
  require(!llvm::is_contained(shape, dynamic),
          subject + " has an impossible shape");
  return getCheckedType(shape, element, subject);
}

RankedTensorType getCheckedType(ArrayRef<int64_t> shape, Type element,
                                const Twine &subject) {
  require(llvm::all_of(
              shape,
              [](int64_t extent) { return extent >= 0 || extent == dynamic; }),
          subject + " has an impossible shape");
  if (std::ssize(shape) > maxRank)
    refuse(subject + " has rank " + Twine(shape.size()) + "; the limit is " +
           Twine(maxRank));
  require(fitsElementLimit(shape),
          subject +
              " has an impossible shape, past the limit of 2^48 elements");
  return RankedTensorType::get(shape, element);
}

Term makeConstant(GraphBuilder &builder, RankedTensorType type,
                  const Bytes &bytes, const Twine &subject) {
  Type element = type.getElementType();
  unsigned width = element.isInteger(1) ? 8 : getBitWidth(element);
  uint64_t needed = llvm::divideCeil(type.getNumElements() * width, 8);
  require(bytes.data.size() == needed,
          subject + " has " + Twine(bytes.data.size()) + " bytes, but needs " +
              Twine(needed));

  ArrayRef<char> data(bytes.data.data(), bytes.data.size());
  TypedAttr value;
  if (type.getNumElements() > maxInlineElements || width < 8) {
    auto *dialect = builder.getContext()->getLoadedDialect<MPSDialect>();
    Weight &weight = dialect->getWeights().add(
        "weight",
        UnmanagedAsmResourceBlob::allocateWithAlign(
            data, 1, [owner = bytes.owner](void *, size_t, size_t) {}));
    weight.isMapped = bytes.isMapped;
    weight.packedSize = bytes.packedSize;
    value = BufferTensorAttr::get(builder.getContext(), type,
                                  WeightHandle(&weight, dialect));
  } else if (element.isInteger(1)) {
    value = DenseElementsAttr::get(
        type, llvm::map_to_vector(data, [](char byte) { return byte != 0; }));
  } else {
    value = DenseElementsAttr::getFromRawBuffer(type, data);
  }
  return builder.constant(value);
}

} // namespace mps::importer
