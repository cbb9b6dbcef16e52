#include "tools/Common/ImageFile.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/OutputFile.h"
#include "runtime/Io/Elements.h"
#include "llvm/Support/FileSystem.h"

#include <fstream>
#include <libexif/exif-data.h>
#include <spng.h>
#include <turbojpeg.h>

using namespace llvm;

namespace mps {

static constexpr StringLiteral pngMagic = "\x89PNG\r\n",
                               jpegMagic = "\xFF\xD8\xFF";
static constexpr int64_t maxPixels = int64_t{1} << 28;

namespace {

struct Pixels {
  /// Sets the size, unless it is past the limit.
  Error allocate(int64_t rows, int64_t columns) {
    if (rows * columns > maxPixels)
      return makeUnsupportedError(
          "the image has more than the limit of 2^28 pixels");
    height = rows;
    width = columns;
    rgb.resize(3 * rows * columns);
    return Error::success();
  }

  int64_t height = 0, width = 0;
  std::vector<uint8_t> rgb;
  /// As EXIF numbers the eight.
  int orientation = 1;
};

using PngContext = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

} // namespace

bool isImageFile(StringRef path) {
  std::string start(pngMagic.size(), '\0');
  if (sys::fs::is_regular_file(path))
    std::ifstream(path.str()).read(start.data(), std::ssize(start));
  return start == pngMagic || start.starts_with(jpegMagic);
}

static Error checkPng(int code) {
  return code == 0 ? Error::success()
                   : makeInputError(Twine("PNG: ") + spng_strerror(code));
}

static Error decodePng(StringRef file, Pixels &pixels) {
  PngContext context(spng_ctx_new(0), spng_ctx_free);
  spng_ihdr header{};
  spng_set_png_buffer(context.get(), file.data(), file.size());
  if (Error error = checkPng(spng_get_ihdr(context.get(), &header)))
    return error;
  if (Error error = pixels.allocate(header.height, header.width))
    return error;
  return checkPng(spng_decode_image(context.get(), pixels.rgb.data(),
                                    pixels.rgb.size(), SPNG_FMT_RGB8, 0));
}

static Error decodeJpeg(StringRef file, Pixels &pixels) {
  std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(),
                                                      tjDestroy);
  auto fail = [&] {
    return makeInputError(Twine("JPEG: ") + tjGetErrorStr2(decoder.get()));
  };
  int width = 0, height = 0, subsampling = 0, colorSpace = 0;
  if (tjDecompressHeader3(decoder.get(), file.bytes_begin(), file.size(),
                          &width, &height, &subsampling, &colorSpace) != 0)
    return fail();
  if (colorSpace == TJCS_CMYK || colorSpace == TJCS_YCCK)
    return makeUnsupportedError("the JPEG is in CMYK; save it in RGB");
  if (Error error = pixels.allocate(height, width))
    return error;
  if (tjDecompress2(decoder.get(), file.bytes_begin(), file.size(),
                    pixels.rgb.data(), width, 0, height, TJPF_RGB,
                    TJFLAG_LIMITSCANS) != 0)
    return fail();

  std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_data(file.bytes_begin(), file.size()),
      exif_data_unref);
  if (const ExifEntry *entry =
          exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0],
                                        EXIF_TAG_ORIENTATION)
               : nullptr;
      entry && entry->size >= 2)
    pixels.orientation =
        exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return Error::success();
}

Expected<Tensor> readImage(StringRef path, StringRef colors) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  StringRef content = (*file)->getBuffer();
  Pixels pixels;
  if (Error error = (content.starts_with(pngMagic) ? decodePng : decodeJpeg)(
          content, pixels))
    return prefixError(path, std::move(error));

  bool isTurned = is_contained({5, 6, 7, 8}, pixels.orientation),
       flipsRows = is_contained({3, 4, 6, 7}, pixels.orientation),
       flipsColumns = is_contained({2, 3, 7, 8}, pixels.orientation);
  int64_t height = isTurned ? pixels.width : pixels.height,
          width = isTurned ? pixels.height : pixels.width;
  bool isGray = colors.starts_with("gray");
  Tensor image({ElementType::F32, {1, isGray ? 1 : 3, height, width}});
  auto *planes = reinterpret_cast<float *>(image.data());
  for (int64_t i = 0; i < height * width; ++i) {
    int64_t row = isTurned ? i % width : i / width,
            column = isTurned ? i / width : i % width;
    const uint8_t *rgb =
        &pixels.rgb[3 * ((flipsRows ? pixels.height - 1 - row : row) *
                             pixels.width +
                         (flipsColumns ? pixels.width - 1 - column : column))];
    // The luma of ITU-R BT.601.
    if (isGray)
      planes[i] =
          std::round(0.299F * rgb[0] + 0.587F * rgb[1] + 0.114F * rgb[2]);
    for (int64_t channel = 0; !isGray && channel < 3; ++channel)
      planes[channel * height * width + i] =
          rgb[colors == "BGR" ? 2 - channel : channel];
  }
  return image;
}

Error writePng(StringRef path, TensorView image, StringRef colors) {
  size_t channels = colors.starts_with("gray") ? 1 : 3;
  if (image.shape.size() != 4 || image.shape[0] != 1 ||
      std::cmp_not_equal(image.shape[1], channels))
    return makeInputError(path + ": " + image.getSpec().str() + " is no " +
                          colors + " image");
  std::vector<uint8_t> bytes(image.size());
  size_t planeSize = bytes.size() / channels;
  for (size_t i = 0; i < bytes.size(); ++i) {
    size_t channel = colors == "BGR" ? 2 - i % channels : i % channels;
    Number value = getElement(image, channel * planeSize + i / channels).real();
    bytes[i] =
        value > 0
            ? static_cast<uint8_t>(std::nearbyint(std::min<Number>(value, 255)))
            : 0;
  }

  PngContext context(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  spng_ihdr header{static_cast<uint32_t>(image.shape[3]),
                   static_cast<uint32_t>(image.shape[2]), 8,
                   static_cast<uint8_t>(channels == 1
                                            ? SPNG_COLOR_TYPE_GRAYSCALE
                                            : SPNG_COLOR_TYPE_TRUECOLOR)};
  spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_ihdr(context.get(), &header);
  int code = spng_encode_image(context.get(), bytes.data(), bytes.size(),
                               SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  size_t size = 0;
  std::unique_ptr<char, decltype(&std::free)> file(
      code == 0 ? static_cast<char *>(
                      spng_get_png_buffer(context.get(), &size, &code))
                : nullptr,
      std::free);
  if (Error error = checkPng(code))
    return prefixError(path, std::move(error));
  return writeAtomically(path, [&](raw_ostream &os) {
    os.write(file.get(), size);
    return Error::success();
  });
}

} // namespace mps
