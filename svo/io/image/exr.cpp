#include "svo/io/image/exr.hpp"

#if VOXSTAGE_OPENEXR
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#else
#include "svo/util/error.hpp"
#endif

namespace voxstage {

#if VOXSTAGE_OPENEXR

void require_openexr() {}

/// Its errors name the file.
struct ExrWriter::Encoder {
    Encoder(std::ofstream& to, const std::filesystem::path& path, const Imf::Header& header)
        : stream(to, path.c_str()), image(stream, header) {}

    Imf::StdOFStream stream;
    Imf::OutputFile image;
};

ExrWriter::ExrWriter(const std::filesystem::path& path, glm::ivec2 size, std::string_view channels)
    : file_(path), channels_(channels) {
    Imf::Header header(size.x, size.y);
    for (const char letter : channels)
        header.channels().insert(std::string{letter}, Imf::Channel(Imf::FLOAT));
    encoder_ = std::make_unique<Encoder>(file_.stream(), path, header);
}

void ExrWriter::write_rows(const float* pixels, int row_count) {
    const Imath::V2i origin(0, encoder_->image.currentScanLine());
    const int width = encoder_->image.header().dataWindow().size().x + 1;
    Imf::FrameBuffer rows;
    for (std::size_t i = 0; i < channels_.size(); ++i) {
        rows.insert(std::string{channels_[i]}, Imf::Slice::Make(Imf::FLOAT, pixels + i, origin, width,
                                                                row_count, channels_.size() * sizeof(float)));
    }
    encoder_->image.setFrameBuffer(rows);
    encoder_->image.writePixels(row_count);
}

#else

void require_openexr() {
    throw failure(
        "this build cannot read or write .exr images; install OpenEXR and configure with "
        "-DVOXSTAGE_OPENEXR=ON");
}

struct ExrWriter::Encoder {};

ExrWriter::ExrWriter(const std::filesystem::path& path, glm::ivec2 /*size*/, std::string_view channels)
    : file_(path), channels_(channels) {
    require_openexr();
}

void ExrWriter::write_rows(const float* /*pixels*/, int /*row_count*/) {}

#endif

ExrWriter::~ExrWriter() = default;

void ExrWriter::commit() {
    encoder_.reset();  // Writes the table of rows.
    file_.commit();
}

}  // namespace voxstage
