#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "svo/io/image/exr.hpp"
#include "svo/io/image/jpeg.hpp"
#include "svo/io/image/png.hpp"
#include "svo/io/volume/npy.hpp"
#include "voxstage/image.hpp"

namespace voxstage {

/// What an output file holds: the picture, or a data image.
enum class Layer : std::uint8_t { depth, normal, albedo, cell, z, label, picture };

inline constexpr std::string_view kDataLayers = "depth|normal|albedo|cell|z|label";

struct Output {
    Layer layer;
    std::filesystem::path path;
};

bool is_jpeg(const std::filesystem::path& path);

/// Some whole rows of a frame, in the forms that its outputs need.
struct Band {
    int rows = 0;
    std::vector<Rgba8> pixels{};
    std::vector<glm::vec4> light{};
    DataImages data{};
};

/// One file of a frame, written band by band from the top in the format that its extension names.
class FrameFile {
public:
    FrameFile(const Output& output, glm::ivec2 size, Alpha alpha);

    void write(const Band& band);
    void commit();

private:
    Layer layer_;
    std::optional<PngWriter> png_;
    std::optional<JpegWriter> jpeg_;
    std::optional<ExrWriter> exr_;
    std::optional<NpyWriter> npy_;
};

}  // namespace voxstage
