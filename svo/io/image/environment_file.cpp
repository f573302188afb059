#include <algorithm>
#include <climits>

#if VOXSTAGE_OPENEXR
#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#endif
#include <stb_image.h>

#include "svo/io/core/input_file.hpp"
#include "svo/io/image/exr.hpp"
#include "svo/scene/environment.hpp"
#include "svo/util/error_context.hpp"
#include "svo/util/memory.hpp"
#include "voxstage/settings.hpp"

namespace voxstage {
namespace {

constexpr int kMaxEnvironmentSide = 32768;

void require_room(std::int64_t width, std::int64_t height) {
    if (std::min(width, height) < 1 || std::max(width, height) > kMaxEnvironmentSide) {
        throw failure("an environment has 1 to {} pixels per side, not {}x{}", kMaxEnvironmentSide, width,
                      height);
    }
    constexpr double kBytesPerPixel = 32;  // The decoder's copy and ours.
    require_memory(static_cast<double>(width * height) * kBytesPerPixel, "the image");
}

/// stb does not notice a file's end: it takes zeros for pixels, or spins on them as empty runs. This gives
/// it ones instead, and remembers.
struct HdrSource {
    std::string_view rest;
    bool cut_short = false;

    static int read(void* source, char* to, int wanted) {
        auto& self = *static_cast<HdrSource*>(source);
        if (self.rest.empty()) {
            self.cut_short = true;
            std::fill_n(to, wanted, 1);
            return wanted;
        }
        const std::size_t count = self.rest.copy(to, wanted);
        self.rest.remove_prefix(count);
        return static_cast<int>(count);
    }

    static int at_end(void* source) { return static_cast<HdrSource*>(source)->rest.empty() ? 1 : 0; }
};

Environment read_hdr(std::string_view file) {
    if (file.size() > INT_MAX) throw failure("a Radiance image may have at most 2 GB");
    const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
    const auto count = static_cast<int>(file.size());
    if (stbi_is_hdr_from_memory(bytes, count) == 0) {
        throw failure("an environment is a Radiance .hdr or an OpenEXR image, and this is neither");
    }
    glm::ivec2 size;
    if (stbi_info_from_memory(bytes, count, &size.x, &size.y, nullptr) == 0) {
        throw failure("not a Radiance image of RGBE pixels in the usual order (-Y, +X)");
    }
    require_room(size.x, size.y);
    HdrSource source{file};
    const stbi_io_callbacks callbacks{HdrSource::read, nullptr, HdrSource::at_end};
    const std::unique_ptr<float, decltype(&stbi_image_free)> values(
        stbi_loadf_from_callbacks(&callbacks, &source, &size.x, &size.y, nullptr, 3), stbi_image_free);
    if (source.cut_short) throw failure("the file ends before its last pixel");
    if (values == nullptr) throw failure("damaged Radiance image: {}", stbi_failure_reason());
    const auto* pixels = reinterpret_cast<const glm::vec3*>(values.get());
    return {size, std::vector(pixels, pixels + static_cast<std::size_t>(size.x) * size.y)};
}

#if VOXSTAGE_OPENEXR
/// In floats, since a sun is often too bright for a half.
Environment read_exr(const std::filesystem::path& path) try {
    Imf::InputFile file(path.c_str());
    const Imath::Box2i box = file.header().dataWindow();
    require_room(std::int64_t{box.max.x} - box.min.x + 1, std::int64_t{box.max.y} - box.min.y + 1);
    const glm::ivec2 size(box.size().x + 1, box.size().y + 1);
    std::vector<glm::vec3> radiance(static_cast<std::size_t>(size.x) * size.y);
    Imf::FrameBuffer slices;
    int channel = 0;
    for (const char* name : {"R", "G", "B"}) {
        if (file.header().channels().findChannel(name) == nullptr)
            throw failure("the image has no channel {}", name);
        slices.insert(name,
                      Imf::Slice::Make(Imf::FLOAT, &radiance.front()[channel++], box, sizeof(glm::vec3)));
    }
    file.setFrameBuffer(slices);
    file.readPixels(box.min.y, box.max.y);
    return {size, std::move(radiance)};
} catch (const Iex::BaseExc& error) {
    throw failure("damaged OpenEXR image: {}", error.what());
}
#endif

}  // namespace

std::shared_ptr<const Environment> load_environment(const std::filesystem::path& path) {
    constexpr std::string_view kExrMagic = "v/1\x01";
    try {
        const WholeFile file(path);
        if (file.bytes().starts_with(kExrMagic)) {
            require_openexr();
#if VOXSTAGE_OPENEXR
            return std::make_shared<Environment>(read_exr(path));
#endif
        }
        return std::make_shared<Environment>(read_hdr(file.bytes()));
    } catch (const Error&) {
        rethrow_with_context(path.string());
    }
}

}  // namespace voxstage
