#include "svo/io/mesh/mtl.hpp"

#include "svo/io/core/text.hpp"

namespace voxstage {
namespace {

/// 3ds Max has names such as "Material #25", so a # before a digit starts no comment.
std::string_view without_comment(std::string_view name) {
    for (std::size_t i = 1; i < name.size(); ++i) {
        const bool numbers = i + 1 < name.size() && name[i + 1] >= '0' && name[i + 1] <= '9';
        if (name[i] == '#' && is_gap(name[i - 1]) && !numbers) return trim(name.substr(0, i));
    }
    return name;
}

std::string loose_name(std::string_view name) {
    return lower_case(without_comment(name));
}

/// One number stands for a grey.
glm::vec3 read_mtl_colour(Statements& line) {
    if (line.words().size() == 1) return glm::vec3(glm::dvec3(line.number(0)));
    return glm::dvec3{line.number(0), line.number(1), line.number(2)};
}

}  // namespace

void MaterialLibrary::add_files(std::string_view names) {
    if (!named_.emplace(names).second) return;
    // Spaces may lie within a name or between names, so a name runs on until it is a file or ends in .mtl.
    std::vector<std::string_view> words;
    if (const auto path = file_.find(std::string(names))) return read_file(*path);
    split_fields(without_comment(names), ' ', words);
    std::erase(words, "");
    std::vector<std::string> missing;
    for (std::size_t first = 0, last = 0; last < words.size(); ++last) {
        const std::string name(words[first].begin(), words[last].end());
        const auto path = file_.find(name);
        if (!path && last + 1 < words.size() && !lower_case(words[last]).ends_with(".mtl")) continue;
        if (path) read_file(*path);
        if (!path) missing.push_back(name);
        first = last + 1;
    }
    // A model and its library are often renamed together.
    if (read_.empty()) {
        if (const auto path = file_.find(file_.path().stem().string() + ".mtl")) return read_file(*path);
    }
    for (const std::string& name : missing)
        file_.leave_out(fmt::format("the materials of \"{}\" (it is missing)", printable_name(name)));
    any_missing_ = any_missing_ || !missing.empty();
}

void MaterialLibrary::read_file(const std::filesystem::path& path) {
    if (!read_.insert(path).second) return;
    const std::string name = printable_name(path.filename().string());
    const std::size_t first_entry = entries_.size();
    try {
        Statements line(InputFile::unheld(path));
        while (line.next()) {
            if (line.keyword() == "newmtl") {
                // Of two with one name, the earlier file's counts, and within a file the later.
                const auto [entry, is_new] = by_name_.try_emplace(std::string(line.text()), entries_.size());
                if (entry->second >= first_entry) entry->second = entries_.size();
                by_loose_name_.try_emplace(loose_name(line.text()), entries_.size());
                entries_.emplace_back().folder = std::filesystem::absolute(path).parent_path();
            } else if (entries_.size() > first_entry) {
                try {
                    read_statement(line, entries_.back());
                } catch (const Error& error) {
                    entries_.back().left_out.push_back(
                        fmt::format("part of \"{}\" ({})", name, error.what()));
                }
            } else if (line.keyword().starts_with("map_") || line.keyword() == "kd") {
                file_.leave_out(fmt::format("what \"{}\" has before its first newmtl", name));
            }
        }
    } catch (const Error& error) {
        file_.leave_out(fmt::format("the materials of \"{}\" ({})", name, error.what()));
        any_missing_ = true;
    }
}

void MaterialLibrary::read_statement(Statements& line, Entry& entry) {
    const std::string_view keyword = line.keyword();
    if (keyword == "kd") {
        entry.diffuse = read_mtl_colour(line);
        constexpr float kBrightestFactor = 16;  // Above this, it is in bytes.
        if (std::max({entry.diffuse.r, entry.diffuse.g, entry.diffuse.b}) > kBrightestFactor)
            entry.diffuse /= 255;
    } else if (keyword == "ke") {
        entry.glow = read_mtl_colour(line);
    } else if (keyword == "d") {
        entry.opacity = line.number(line.text().starts_with("-halo") ? 1 : 0);
    } else if (keyword == "tr") {
        entry.transparency = line.number(0);
    } else if (keyword == "tf") {
        const glm::vec3 filter = read_mtl_colour(line);
        entry.has_filter = filter != glm::vec3(0) && filter != glm::vec3(1);
    } else if (keyword == "ni") {
        entry.refraction = line.number(0);
    } else if (keyword == "map_kd") {
        entry.colour_map = read_map(line, entry);
    } else if (keyword == "map_d") {
        entry.opacity_map = read_map(line, entry);
    } else if (keyword.starts_with("map_") || keyword == "bump" || keyword == "disp" || keyword == "norm" ||
               keyword == "decal" || keyword == "refl") {
        if (line.words().empty()) return;
        entry.has_glow_map = entry.has_glow_map || keyword == "map_ke";
        entry.left_out.push_back(fmt::format("{} textures", excerpt(keyword)));
    }
}

MaterialLibrary::Map MaterialLibrary::read_map(Statements& line, Entry& entry) {
    static const std::set<std::string, std::less<>> kWordOptions{"-blendu",     "-blendv",  "-cc",  "-clamp",
                                                                 "-colorspace", "-imfchan", "-type"};
    static const std::set<std::string, std::less<>> kNumberOptions{"-bm", "-boost", "-mm",    "-o",
                                                                   "-s",  "-t",     "-texres"};
    const auto words = line.words();
    Map map;
    std::size_t next = 0;
    while (next + 1 < words.size()) {
        const std::string option = lower_case(words[next]);
        bool ignored = false;
        if (kWordOptions.contains(option)) {
            const std::string value = lower_case(words[next + 1]);
            next += 2;
            if (option == "-clamp" && value == "on") map.placement.wrap = {Wrap::clamp, Wrap::clamp};
            ignored = option == "-imfchan" && value != "m" && value != "l";
        } else if (kNumberOptions.contains(option)) {
            glm::dvec3 values(option == "-s" ? 1 : 0);
            ++next;
            for (int i = 0; i < 3 && next + 1 < words.size() && parse_mesh_number(words[next]); ++i)
                values[i] = line.number(next++);
            glm::mat3x2& transform = map.placement.transform;
            if (option == "-s") transform = {glm::vec2(values.x, 0), glm::vec2(0, values.y), transform[2]};
            if (option == "-o") transform[2] = values;
            ignored = (option == "-t" && values != glm::dvec3(0)) ||
                      (option == "-mm" && values != glm::dvec3(0, 1, 0));
        } else {
            break;
        }
        if (ignored) entry.left_out.push_back("the texture option " + option);
    }
    if (next < words.size()) map.file.assign(words[next].begin(), line.text().end());
    return map;
}

std::optional<std::string> MaterialLibrary::only_name() const {
    return by_name_.size() == 1 ? std::optional(by_name_.begin()->first) : std::nullopt;
}

TextureMap MaterialLibrary::open_map(const Map& map, TextureRole role, const Entry& entry) {
    if (map.file.empty()) return {};
    const std::string name =
        file_.find(map.file, entry.folder) ? map.file : std::string(without_comment(map.file));
    TextureMap placed = map.placement;
    placed.texture = file_.texture(name, role, entry.folder);
    return placed;
}

MeshSurface MaterialLibrary::surface(const std::string& name, bool painted) {
    static const Entry kUnknown;
    const Entry* entry = &kUnknown;
    if (const auto exact = by_name_.find(name); exact != by_name_.end()) {
        entry = &entries_[exact->second];
    } else if (const auto loose = by_loose_name_.find(loose_name(name)); loose != by_loose_name_.end()) {
        entry = &entries_[loose->second];
    } else if (!any_missing_ && name != "(null)" && name != "None") {  // Blender's words for no material.
        file_.leave_out(fmt::format("material \"{}\" (no library has it)", printable_name(name)));
    }
    for (const std::string& what : entry->left_out) file_.leave_out(what);

    MeshSurface surface;
    for (int channel = 0; channel < 3; ++channel)
        surface.colour[channel] = painted ? 255 : 255 * unit_clamped(entry->diffuse[channel]);
    surface.colour_map = open_map(entry->colour_map, TextureRole::colour, *entry);
    // Naming the colour's image again only says that its alpha counts, as it does anyway.
    if (entry->opacity_map.file != entry->colour_map.file ||
        entry->opacity_map.placement.transform != entry->colour_map.placement.transform)
        surface.opacity_map = open_map(entry->opacity_map, TextureRole::opacity, *entry);
    // Exporters leave any colour beside a texture, even black, and vertex colours repeat it.
    surface.texture_alone = true;
    surface.blends = true;
    surface.alpha_cutoff = 1;
    // Exporters disagree on which way d and Tr run, so both ends mean opaque. All between is translucent.
    const double opacity = entry->opacity.value_or(1 - entry->transparency.value_or(0));
    const bool clearly_translucent = opacity > 0.01 && opacity < 0.98;
    if (clearly_translucent) surface.colour.a = 255 * unit_clamped(opacity);
    if (clearly_translucent && entry->refraction > 1.0 && entry->refraction < 10.0)
        surface.material.ior = static_cast<float>(*entry->refraction);
    if (entry->has_filter && !entry->opacity && !entry->transparency)
        file_.leave_out("the transparency in Tf");
    if (!entry->has_glow_map && !add_glow(surface, entry->glow, painted || surface.colour_map.texture, false))
        file_.leave_out(kHueOfGlow);
    return surface;
}

}  // namespace voxstage
