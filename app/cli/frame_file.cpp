#include "app/cli/frame_file.hpp"

#include "app/cli/values.hpp"

namespace voxstage {
namespace {

/// A layer's values. Not for the cells, which are integers.
const float* floats_of(const Band& band, Layer layer) {
    if (layer == Layer::depth) return band.data.depth.data();
    if (layer == Layer::picture) return &band.light.front().x;
    return &(layer == Layer::normal ? band.data.normal : band.data.albedo).front().x;
}

}  // namespace

FrameFile::FrameFile(const Output& output, glm::ivec2 size, Alpha alpha) : layer_(output.layer) {
    std::string_view channels = layer_ == Layer::depth ? "Z" : "RGB";
    if (layer_ == Layer::picture) channels = "RGBA";
    if (has_extension(output.path, ".png")) {
        png_.emplace(output.path, size, alpha);
    } else if (has_extension(output.path, ".exr")) {
        exr_.emplace(output.path, size, channels);
    } else {
        std::vector<std::uint64_t> row_shape{static_cast<std::uint64_t>(size.x)};
        if (channels.size() > 1) row_shape.push_back(channels.size());
        npy_.emplace(output.path, layer_ == Layer::cell ? "<i4" : "<f4", row_shape);
    }
}

void FrameFile::write(const Band& band) {
    if (png_) {
        png_->write_rows(band.pixels);
    } else if (layer_ != Layer::cell) {
        if (exr_) exr_->write_rows(floats_of(band, layer_), band.rows);
        if (npy_) npy_->append(floats_of(band, layer_), band.rows);
    } else if (exr_) {
        const std::vector<glm::vec3> cells(band.data.cell.begin(), band.data.cell.end());
        exr_->write_rows(&cells.front().x, band.rows);
    } else {
        npy_->append(band.data.cell.data(), band.rows);
    }
}

void FrameFile::commit() {
    if (png_) png_->commit();
    if (exr_) exr_->commit();
    if (npy_) npy_->commit();
}

}  // namespace voxstage
