#include "dialect/Support/Protobuf.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Nesting.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/message_lite.h>
#include <google/protobuf/wire_format_lite.h>

using namespace llvm;
using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;

namespace mps {

bool mergeMessage(google::protobuf::MessageLite &message, StringRef bytes) {
  if (bytes.size() > INT_MAX)
    return false;
  CodedInputStream input(bytes.bytes_begin(), static_cast<int>(bytes.size()));
  // The default of 100 would end at 32 nested graphs.
  input.SetRecursionLimit(maxNesting);
  return message.MergeFromCodedStream(&input) && input.ConsumedEntireMessage();
}

/// Takes every field that has a length for a message, as far as it is one.
static bool nestsDeeperThan(StringRef bytes, unsigned depth) {
  CodedInputStream input(bytes.bytes_begin(), static_cast<int>(bytes.size()));
  while (uint32_t tag = input.ReadTag()) {
    if (WireFormatLite::GetTagWireType(tag) !=
        WireFormatLite::WIRETYPE_LENGTH_DELIMITED) {
      if (!WireFormatLite::SkipField(&input, tag))
        return false;
      continue;
    }
    int size = 0;
    if (!input.ReadVarintSizeAsInt(&size) || !input.Skip(size))
      return false;
    if (depth == 0 ||
        nestsDeeperThan(bytes.substr(input.CurrentPosition() - size, size),
                        depth - 1))
      return true;
  }
  return false;
}

Error explainBadMessage(StringRef bytes, StringRef format) {
  if (bytes.size() > INT_MAX)
    return makeUnsupportedError(
        "larger than the limit of 2 GiB for one " + format +
        " file; save the model with its weights in a file of their own");
  if (nestsDeeperThan(bytes, maxNesting))
    return makeUnsupportedError("the messages of this " + format +
                                " model nest deeper than the limit of " +
                                Twine(maxNesting));
  return makeInputError("damaged " + format + " model");
}

} // namespace mps
