#include "svo/io/image/png.hpp"

#include <algorithm>
#include <cstring>

#include <spng.h>
#include <zlib.h>

#include "svo/util/error.hpp"

namespace voxstage {
namespace {

/// An exception must not cross the C library, so a failure stays in the stream's state for check().
int write_bytes(spng_ctx* /*encoder*/, void* file, void* bytes, std::size_t count) {
    std::ofstream& stream = static_cast<OutputFile*>(file)->stream();
    return stream.write(static_cast<char*>(bytes), static_cast<std::streamsize>(count)) ? 0 : SPNG_IO_ERROR;
}

}  // namespace

PngWriter::PngWriter(const std::filesystem::path& path, glm::ivec2 size, Alpha alpha)
    : file_(path),
      encoder_(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free),
      channels_(alpha == Alpha::keep ? 4 : 3),
      row_(size.x * channels_) {
    spng_ihdr header{};
    header.width = size.x;
    header.height = size.y;
    header.bit_depth = 8;
    header.color_type = alpha == Alpha::keep ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_TRUECOLOR;
    check(spng_set_png_stream(encoder_.get(), write_bytes, &file_));
    check(spng_set_ihdr(encoder_.get(), &header));
    // A rendered image has noise and flat runs, but few repeats that would pay for zlib's search.
    check(spng_set_option(encoder_.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
    check(spng_set_option(encoder_.get(), SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE));
    check(spng_encode_image(encoder_.get(), nullptr, 0, SPNG_FMT_PNG,
                            SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));
}

void PngWriter::write_rows(std::span<const Rgba8> pixels) {
    const std::size_t width = row_.size() / channels_;
    for (; !pixels.empty(); pixels = pixels.subspan(width)) {
        const void* row = pixels.data();
        if (channels_ == 3) {
            for (std::size_t x = 0; x < width; ++x) std::memcpy(&row_[3 * x], &pixels[x], 3);
            row = row_.data();
        }
        check(spng_encode_row(encoder_.get(), row, row_.size()));
    }
}

void PngWriter::check(int status) {
    if (status == SPNG_OK || status == SPNG_EOI) return;
    if (!file_.stream()) file_.commit();  // Throws, with the file's name and the cause.
    throw failure("cannot encode a PNG: {}", spng_strerror(status));
}

void write_png(const std::filesystem::path& path, glm::ivec2 size, std::span<const Rgba8> pixels) {
    if (std::min(size.x, size.y) < 1 || std::ssize(pixels) != std::int64_t{size.x} * size.y) {
        throw wrong_call("{}: {} pixels are not an image of {}x{}", path.string(), pixels.size(), size.x,
                         size.y);
    }
    const bool opaque = std::all_of(pixels.begin(), pixels.end(), [](Rgba8 pixel) { return pixel.a == 255; });
    PngWriter writer(path, size, opaque ? Alpha::drop : Alpha::keep);
    writer.write_rows(pixels);
    writer.commit();
}

}  // namespace voxstage
