// A list is a tensor, whose first axis counts the entries.

#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

/// An extent that is left to the run is 1 until an entry is written.
static Terms convertMakeList(Call &call) {
  for (StringRef name : {"dtype", "dynamic_length", "elem_shape"})
    call.ignore(name);
  TensorType type = call.getResultType();
  if (!type.hasRank())
    refuse("a list whose entries have no rank");
  require(type.getRank() > 0, "gives no list");
  Shape entry(type.getShape().drop_front());
  llvm::replace(entry, dynamic, int64_t{1});
  Term length = call.has("init_length") ? call.input("init_length")
                                        : call.builder.ints(1);
  return call.builder.scalar(0, type.getElementType())
      .broadcast({length, entry});
}

static Term writeEntries(Call &call, Term indices, Term entries) {
  Term list = call.input("ls");
  if (entries.rank() != list.rank())
    entries = entries.reshape({indices.dim(0), list.dims(1)});
  Term missing =
      atLeast(indices.reduce("reduction_max", 0) + 1 - list.dim(0), 0);
  return list.broadcast({list.dim(0), entries.dims(1)})
      .pad(0, 0, missing)
      .apply("scatter", {entries.castLike(list), indices, call.builder.ints(0)},
             call.builder.mode(ScatterMode::set));
}

void addLists(ConversionTable &table) {
  table["list_gather"] = [](Call &call) {
    return call.input("ls").gather(call.input("indices"), 0);
  };
  table["list_length"] = [](Call &call) { return call.input("ls").dim(0); };
  table["list_read"] = [](Call &call) {
    return call.input("ls").gather(call.input("index").reshape({}), 0);
  };
  table["list_scatter"] = [](Call &call) {
    return writeEntries(call, call.input("indices").ofRank(1).toIndex(),
                        call.input("value"));
  };
  table["list_write"] = [](Call &call) {
    return writeEntries(call, call.input("index").reshape(1).toIndex(),
                        call.input("value").unsqueeze(0));
  };
  table["make_list"] = convertMakeList;
}

} // namespace mps::coreml
