#include "app/cli/frame_file.hpp"

#include <array>

#include "app/cli/values.hpp"

namespace voxstage {
namespace {

/// A layer's values, as NumPy names their type.
const char* type_of(Layer layer) {
    if (layer == Layer::label) return "<u2";
    return layer == Layer::cell ? "<i4" : "<f4";
}

const void* values_of(const Band& band, Layer layer) {
    const DataImages& data = band.data;
    const std::array<const void*, 7> layers{data.depth.data(), data.normal.data(), data.albedo.data(),
                                            data.cell.data(),  data.z.data(),      data.label.data(),
                                            band.light.data()};
    return layers[static_cast<int>(layer)];
}

std::string_view channels_of(Layer layer) {
    if (layer == Layer::depth || layer == Layer::z) return "Z";
    if (layer == Layer::label) return "Y";
    return layer == Layer::picture ? "RGBA" : "RGB";
}

}  // namespace

bool is_jpeg(const std::filesystem::path& path) {
    return has_extension(path, ".jpg") || has_extension(path, ".jpeg");
}

FrameFile::FrameFile(const Output& output, glm::ivec2 size, Alpha alpha) : layer_(output.layer) {
    const std::string_view channels = channels_of(layer_);
    if (has_extension(output.path, ".png")) {
        png_.emplace(output.path, size, alpha);
    } else if (is_jpeg(output.path)) {
        jpeg_.emplace(output.path, size);
    } else if (has_extension(output.path, ".exr")) {
        exr_.emplace(output.path, size, channels);
    } else {
        std::vector<std::uint64_t> row_shape{static_cast<std::uint64_t>(size.x)};
        if (channels.size() > 1) row_shape.push_back(channels.size());
        npy_.emplace(output.path, type_of(layer_), row_shape);
    }
}

void FrameFile::write(const Band& band) {
    if (png_) return png_->write_rows(band.pixels);
    if (jpeg_) return jpeg_->write_rows(band.pixels);
    if (npy_) return npy_->append(values_of(band, layer_), band.rows);
    if (layer_ == Layer::cell) {
        const std::vector<glm::vec3> cells(band.data.cell.begin(), band.data.cell.end());
        return exr_->write_rows(&cells.front().x, band.rows);
    }
    if (layer_ == Layer::label) {
        const std::vector<float> labels(band.data.label.begin(), band.data.label.end());
        return exr_->write_rows(labels.data(), band.rows);
    }
    exr_->write_rows(static_cast<const float*>(values_of(band, layer_)), band.rows);
}

void FrameFile::commit() {
    if (png_) png_->commit();
    if (jpeg_) jpeg_->commit();
    if (exr_) exr_->commit();
    if (npy_) npy_->commit();
}

}  // namespace voxstage
