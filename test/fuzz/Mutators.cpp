#include "test/fuzz/Mutators.h"

#include "dialect/Support/Nesting.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

using namespace llvm;

namespace mps::fuzz {

template <typename Range>
static auto &pick(Range &range, Random &random) {
  return range[random() % range.size()];
}

/// A small number, or one beside a power of two.
static uint64_t drawNumber(Random &random) {
  static constexpr std::array powers{8, 16, 24, 30, 31, 32, 40, 48, 62, 63, 63};
  if (random() % 2 == 0)
    return (random() % 12) - 3;
  uint64_t number = (uint64_t{1} << pick(powers, random)) + (random() % 3) - 1;
  return random() % 4 == 0 ? -number : number;
}

static void mutateUpTo(std::string &content, size_t maxSize) {
  size_t size = content.size();
  content.resize(maxSize);
  content.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t *>(content.data()),
                                  size, maxSize));
}

void mutateBytes(std::string &content, Random &) {
  mutateUpTo(content, content.size() + 64);
}

void mutateInPlace(std::string &content, Random &random) {
  if (content.empty() || random() % 4 == 0) {
    mutateUpTo(content, std::max<size_t>(content.size(), 1));
    return;
  }
  size_t at = random() % content.size();
  uint64_t number = drawNumber(random);
  // In MLIR's bytecode, an odd byte is a number below 128.
  if (random() % 2 == 0)
    content[at] = static_cast<char>((random() % 24 * 2) + 1);
  else if (random() % 2 == 0)
    content[at] = static_cast<char>(content[at] + (random() % 2 ? 2 : -2));
  else
    std::memcpy(&content[at], &number,
                std::min(size_t{1} << random() % 4, content.size() - at));
}

/// Replaces the text of `part`, there or everywhere.
static void replace(std::string &content, StringRef part, StringRef other,
                    bool isEverywhere) {
  StringRef all = content;
  SmallVector<StringRef> rest;
  size_t start = part.data() - all.data();
  if (isEverywhere && !part.empty())
    all.split(rest, part);
  else
    rest = {all.take_front(start), all.substr(start + part.size())};
  content = join(rest, other);
}

void mutateTokens(std::string &content, Random &random) {
  static constexpr auto elements = std::to_array<StringLiteral>(
      {"f32", "f16", "f64", "si32", "si64", "ui64", "ui8", "si4", "i1", "i32",
       "i0", "i128", "index", "complex<f32>", "f8E5M2", "none"});
  SmallVector<StringRef, 0> tokens, numbers, types, lines;
  for (StringRef rest = content, token; !(token = takeToken(rest)).empty();) {
    tokens.push_back(token);
    if (token == "tensor")
      types.push_back(
          {token.data(),
           token.size() + rest.split('>').first.size() + rest.contains('>')});
    for (StringRef part : split(token, 'x'))
      if (!part.empty() && all_of(part, isDigit))
        numbers.push_back(part);
  }
  StringRef(content).split(lines, '\n');
  std::string number = std::to_string(static_cast<int64_t>(drawNumber(random)));
  unsigned choice = random() % 10;
  if (choice < 3 && !numbers.empty()) {
    replace(content, pick(numbers, random), number, false);
  } else if (choice < 7 && !types.empty()) {
    // A type must change wherever its value is used.
    StringRef type = pick(types, random);
    auto [extents, element] = type.split('<').second.rsplit('x');
    std::array<std::string, 6> others{
        pick(types, random).str(),
        ("tensor<" + extents + "x" + pick(elements, random) + ">").str(),
        ("tensor<" + StringRef(number).ltrim('-') + "x" + type.substr(7)).str(),
        ("tensor<" + StringRef(number).ltrim('-') + "x" +
         type.split('x').second)
            .str(),
        ("tensor<?x" + type.split('x').second).str(),
        ("tensor<" + Twine(random() % 2 ? "*x" : "") + element).str()};
    replace(content, type, pick(others, random), true);
  } else if (choice < 9 && !tokens.empty()) {
    // One with the same first letter is likely to be of the same kind.
    StringRef token = pick(tokens, random), other;
    for (int left = 20; left > 0 && other.take_front() != token.take_front();
         --left)
      other = pick(tokens, random);
    replace(content, token, random() % 8 == 0 ? "" : other, false);
  } else {
    replace(content, pick(lines, random), pick(lines, random), false);
  }
}

namespace {

struct Field {
  enum WireType : uint8_t { VarInt = 0, Fixed64 = 1, Sized = 2, Fixed32 = 5 };

  uint64_t tag = 0, number = 0;
  std::string bytes;
};

} // namespace

/// Nothing if `content` is no message.
static std::vector<Field> decode(StringRef content) {
  std::vector<Field> fields;
  DataExtractor data(content, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  DataExtractor::Cursor cursor(0);
  bool isValid = true;
  while (isValid && cursor && !data.eof(cursor)) {
    Field &field = fields.emplace_back(data.getULEB128(cursor));
    uint64_t type = field.tag & 7;
    if (type == Field::VarInt)
      field.number = data.getULEB128(cursor);
    else if (type == Field::Sized)
      field.bytes = data.getBytes(cursor, data.getULEB128(cursor));
    else if (type == Field::Fixed32 || type == Field::Fixed64)
      field.bytes = data.getBytes(cursor, type == Field::Fixed32 ? 4 : 8);
    else
      isValid = false;
    isValid &= field.tag >= 8;
  }
  if (errorToBool(cursor.takeError()) || !isValid)
    fields.clear();
  return fields;
}

static std::string encode(ArrayRef<Field> fields) {
  std::string content;
  raw_string_ostream os(content);
  for (const Field &field : fields) {
    encodeULEB128(field.tag, os);
    if ((field.tag & 7) == Field::VarInt)
      encodeULEB128(field.number, os);
    if ((field.tag & 7) == Field::Sized)
      encodeULEB128(field.bytes.size(), os);
    os << field.bytes;
  }
  return content;
}

/// The field is a name, raw elements, or a packed list of numbers.
static void mutateLeaf(std::string &bytes, Random &random) {
  static std::vector<std::string> seenNames;
  uint64_t number = drawNumber(random);
  if (!bytes.empty() && all_of(bytes, isPrint)) {
    if (!is_contained(seenNames, bytes))
      (seenNames.size() < 1024 ? seenNames.emplace_back()
                               : pick(seenNames, random)) = bytes;
    bytes = pick(seenNames, random);
  } else if (size_t width = random() % 2 ? 4 : 8;
             !bytes.empty() && bytes.size() % width == 0) {
    std::memcpy(&bytes[random() % bytes.size() / width * width], &number,
                width);
  } else {
    std::string encoded;
    raw_string_ostream os(encoded);
    encodeULEB128(number, os);
    bytes.replace(random() % (bytes.size() + 1), 1, encoded);
  }
}

void mutateMessage(std::string &content, Random &random) {
  std::vector<Field> fields = decode(content);
  if (fields.empty() || all_of(content, isPrint)) {
    mutateLeaf(content, random);
    return;
  }
  // A larger field holds more to change.
  auto weights = map_to_vector(
      fields, [](const Field &field) { return field.bytes.size() + 4; });
  size_t index = std::discrete_distribution<size_t>(weights.begin(),
                                                    weights.end())(random);
  Field field = fields[index];
  auto place = fields.begin() + static_cast<ptrdiff_t>(index);
  unsigned choice = random() % (field.bytes.size() > 32 ? 60 : 12);
  if (choice == 0)
    fields.erase(place);
  else if (choice == 1)
    fields.insert(place, field);
  else if (choice == 2)
    std::swap(*place, pick(fields, random));
  else if ((field.tag & 7) == Field::VarInt)
    place->number = drawNumber(random);
  else if ((field.tag & 7) == Field::Sized)
    mutateMessage(place->bytes, random);
  else
    place->bytes.back() = static_cast<char>(random());
  content = encode(fields);
}

} // namespace mps::fuzz
