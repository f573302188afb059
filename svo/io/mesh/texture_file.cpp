#include "svo/io/mesh/texture_file.hpp"

#include <algorithm>
#include <climits>

#include <stb_image.h>

#include "svo/io/core/input_file.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

namespace fs = std::filesystem;

std::string without_url_escapes(std::string name) {
    for (std::size_t i = 0; i + 2 < name.size(); ++i) {
        if (name[i] != '%') continue;
        const auto byte = parse_number<std::uint8_t>(std::string_view(name).substr(i + 1, 2), 16);
        if (byte) name.replace(i, 3, 1, static_cast<char>(*byte));
    }
    return name;
}

std::optional<fs::path> find_in_any_case(fs::path found, const fs::path& name) {
    std::error_code error;
    for (const fs::path& part : name) {
        const fs::path folder = found.empty() ? "." : found;
        found /= part;
        if (fs::exists(found, error)) continue;
        for (const auto& entry : fs::directory_iterator(folder, error)) {
            if (lower_case(entry.path().filename().string()) == lower_case(part.string()))
                found = entry.path();
        }
    }
    return fs::is_regular_file(found, error) ? std::optional(found) : std::nullopt;
}

std::shared_ptr<const Texture> decode(std::string_view bytes, TextureRole role) {
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto length = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
    // stb spins for ever on a Radiance image that is cut short, and no mesh format asks for one.
    if (stbi_is_hdr_from_memory(data, length) != 0) throw failure("a Radiance image cannot be a texture");
    glm::ivec2 size(0);
    int channels = 0;
    if (stbi_info_from_memory(data, length, &size.x, &size.y, &channels) == 0)
        throw failure("it is in no known image format");
    require_memory(12.0 * size.x * size.y, "it");  // The decoder's two copies and ours.
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(data, length, &size.x, &size.y, &channels, 4), stbi_image_free);
    if (!pixels || size.x <= 0 || size.y <= 0) throw failure("it is damaged");

    const auto* first = reinterpret_cast<const Rgba*>(pixels.get());
    std::vector<Rgba> texels(first, first + static_cast<std::size_t>(size.x) * size.y);
    if (role == TextureRole::opacity && channels % 2 == 1) {
        for (Rgba& texel : texels) texel.a = texel.g;
    }
    return std::make_shared<Texture>(size, std::move(texels));
}

template <class Load>
std::shared_ptr<const Texture> or_warn(const std::string& name, Progress& progress, Load load) {
    try {
        return load();
    } catch (const Error& error) {
        progress.warn(fmt::format("texture \"{}\" is left out: {}", name, error.what()));
        return nullptr;
    }
}

}  // namespace

std::optional<fs::path> find_companion(const fs::path& folder, std::string name) {
    if (name.size() > 2 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
    std::replace(name.begin(), name.end(), '\\', '/');
    for (const std::string& spelling : {name, without_url_escapes(name)}) {
        // Drops the leading folders one by one.
        for (std::string_view rest = spelling;; rest.remove_prefix(rest.find('/') + 1)) {
            if (auto found = find_in_any_case(folder, rest)) return found;
            if (rest.find('/') == std::string_view::npos) break;
        }
    }
    return std::nullopt;
}

std::shared_ptr<const Texture> decode_texture(std::string_view bytes, const std::string& name,
                                              TextureRole role, Progress& progress) {
    return or_warn(name, progress, [&] { return decode(bytes, role); });
}

std::shared_ptr<const Texture> load_texture(const fs::path& folder, const std::string& name, TextureRole role,
                                            Progress& progress) {
    return or_warn(name, progress, [&] {
        const auto path = name.size() < PATH_MAX ? find_companion(folder, name) : std::nullopt;
        if (!path) throw failure("it is missing");
        return decode(MappedFile(*path).bytes(), role);
    });
}

}  // namespace voxstage
