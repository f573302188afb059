#include "svo/io/minecraft/looks/pack_files.hpp"

#include <algorithm>

#include <zip.h>

#include "svo/io/core/input_file.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/minecraft/looks/pack_sprite.hpp"
#include "svo/io/minecraft/tables.hpp"
#include "svo/util/error_context.hpp"
#include "svo/util/memory.hpp"

namespace voxstage::minecraft {

class PackFiles::Pack {
public:
    explicit Pack(const std::filesystem::path& path) : folder_(path) {
        std::error_code ignored;
        if (is_directory(path, ignored)) {
            has_assets_ = is_directory(path / "assets", ignored);
            has_old_names_ = is_directory(path / "assets/minecraft/textures/blocks", ignored);
        } else {
            open_zip(path);
        }
        if (!has_assets_)
            throw failure("this is no resource pack or game jar of Java Edition: it has no assets folder");
    }

    bool has_old_names() const { return has_old_names_; }

    std::optional<std::string> read(const std::string& name, std::uint64_t most_bytes) const {
        const auto require_small = [&](std::uint64_t size) {
            if (size > most_bytes)
                throw failure("it is past the limit of {}", format_bytes(double(most_bytes)));
        };
        if (!zip_) {
            if (std::error_code ignored; !is_regular_file(folder_ / name, ignored)) return std::nullopt;
            const InputFile file(folder_ / name);
            require_small(file.size());
            return file.read();
        }
        zip_stat_t entry;
        if (zip_stat(zip_.get(), (inner_folder_ + name).c_str(), 0, &entry) != 0) return std::nullopt;
        require_small(entry.size);
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
            zip_fopen_index(zip_.get(), entry.index, 0), zip_fclose);
        if (!file) throw Error(zip_strerror(zip_.get()));
        // Asking for a byte more finds an entry that is longer than it claims, and has its checksum verified.
        std::string bytes(entry.size + 1, 0);
        if (zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes) - 1 ||
            zip_fread(file.get(), bytes.data(), 1) != 0)
            throw failure("it is damaged");
        bytes.pop_back();
        return bytes;
    }

private:
    void open_zip(const std::filesystem::path& path) {
        require_file(path);
        zip_.reset(zip_open(path.c_str(), ZIP_RDONLY, nullptr));
        if (!zip_) throw failure("this is no zip or jar file, or it is damaged");
        for (zip_int64_t index = 0; index < zip_get_num_entries(zip_.get(), 0); ++index) {
            const char* own = zip_get_name(zip_.get(), index, 0);
            const std::string name = fmt::format("/{}", own != nullptr ? own : "");
            const std::size_t assets = name.find("/assets/");
            if (assets == std::string::npos || name.starts_with("/__MACOSX")) continue;
            // People often zip the pack's folder, and not what is in it.
            if (!std::exchange(has_assets_, true) || assets < inner_folder_.size())
                inner_folder_ = name.substr(1, assets);
            has_old_names_ |= name_matches("*/assets/minecraft/textures/blocks/*", name);
        }
    }

    std::filesystem::path folder_;
    std::unique_ptr<zip_t, decltype(&zip_discard)> zip_{nullptr, zip_discard};
    std::string inner_folder_;
    bool has_assets_ = false;
    bool has_old_names_ = false;
};

PackFiles::PackFiles(const std::vector<std::filesystem::path>& packs, Progress& progress) {
    for (const std::filesystem::path& path : packs) {
        packs_.push_back(with_context(path.string(), [&] { return Pack(path); }));
        if (packs_.back().has_old_names())
            progress.warn(path.string() +
                          ": the textures that it has for Minecraft 1.12 and before are left out");
    }
}

PackFiles::~PackFiles() = default;

std::optional<std::string> PackFiles::read(std::string_view kind, std::string_view resource,
                                           std::string_view ending) const {
    constexpr std::uint64_t kMostImageBytes = 32'000'000;
    constexpr std::uint64_t kMostTextBytes = 2'000'000;
    // The game's own rule, which also keeps a name from leading out of a folder.
    if (resource.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-./:") != std::string_view::npos ||
        name_matches("*..*", resource))
        return std::nullopt;
    const std::size_t colon = resource.find(':');
    const std::string name = fmt::format(
        "assets/{}/{}/{}{}", colon == std::string_view::npos ? "minecraft" : resource.substr(0, colon), kind,
        resource.substr(colon + 1), ending);
    for (auto pack = packs_.rbegin(); pack != packs_.rend(); ++pack) {
        if (auto bytes = pack->read(name, ending == ".png" ? kMostImageBytes : kMostTextBytes)) return bytes;
    }
    return std::nullopt;
}

const Sprite* PackFiles::sprite(const std::string& resource) {
    const auto [found, is_new] = sprites_.try_emplace(resource);
    std::optional<Sprite>& known = found->second;
    try {
        if (const auto png = is_new ? read("textures", resource, ".png") : std::nullopt)
            known = decode_sprite(*png, read("textures", resource, ".png.mcmeta"),
                                  resource.starts_with("colormap/"));
    } catch (const Error& error) {
        complain(resource + ".png", error.what());
    }
    return known ? &*known : nullptr;
}

void PackFiles::complain(std::string_view resource, std::string_view cause) {
    complaints_.emplace(excerpt(resource), cause);
}

void PackFiles::warn(Progress& progress) const {
    constexpr std::size_t kMostNamed = 4;
    if (complaints_.empty()) return;
    std::string text =
        fmt::format("{} of the resource packs' files are left out for built-in looks", complaints_.size());
    auto complaint = complaints_.begin();
    for (std::size_t i = 0; i < std::min(kMostNamed, complaints_.size()); ++i, ++complaint)
        text += fmt::format("{} {}: {}", i == 0 ? ":" : ";", complaint->first, complaint->second);
    progress.warn(text);
}

}  // namespace voxstage::minecraft
