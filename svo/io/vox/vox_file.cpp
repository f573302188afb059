#include "svo/io/vox/vox_file.hpp"

#include <algorithm>
#include <cmath>

#include "svo/io/core/import.hpp"
#include "svo/io/core/text.hpp"

namespace voxstage::vox {
namespace {

/// A 6x6x6 colour cube without black, then ramps of red, green, blue and grey through the levels it skips.
std::array<Attribute, 256> default_palette() {
    std::array<Attribute, 256> colours;
    int index = 1;
    for (int i = 215; i > 0; --i) colours[index++] = from_rgb(0x33 * (i / 36 << 16 | i / 6 % 6 << 8 | i % 6));
    for (const int channels : {0x110000, 0x001100, 0x000011, 0x111111}) {
        for (int level = 14; level > 0; --level) {
            if (level % 3 != 0) colours[index++] = from_rgb(channels * level);
        }
    }
    return colours;
}

/// Bits 0-1 and 2-3 are the columns of the entries in rows 0 and 1; bits 4-6 make rows 0 to 2 negative.
Rotation unpack_rotation(double packed) {
    const int bits = packed >= 0 && packed < 256 ? static_cast<int>(packed) : 0;
    const int first = bits & 3;
    const int second = (bits >> 2) & 3;
    if (first == 3 || second == 3 || first == second) throw failure("{} is not a valid rotation", packed);
    const std::array columns{first, second, 3 - first - second};
    Rotation rotation(0);
    for (int row = 0; row < 3; ++row) rotation[columns[row]][row] = ((bits >> (4 + row)) & 1) != 0 ? -1 : 1;
    return rotation;
}

void parse_group(ByteReader& chunk, Node& node) {
    for (auto count = chunk.read<std::uint32_t>(); count > 0; --count) {
        node.children.push_back(chunk.read<std::int32_t>());
    }
}

/// A key as the file has it.
struct StoredKey {
    Dict properties;
    std::optional<std::int32_t> model;
    std::size_t place;  // In the chunk.
    double time = properties.number("_f");

    int frame() const { return static_cast<int>(std::clamp<double>(time, 0, INT32_MAX - 1)); }

    Pose pose() const {
        constexpr double kIdentityRotation = 4;
        if (model) return {.model = model};
        return {unpack_rotation(properties.number("_r", kIdentityRotation)), properties.vector("_t")};
    }
};

class ChunkParser {
public:
    explicit ChunkParser(bool all_keys) : all_keys_(all_keys) {}

    File parse(ByteReader chunks) {
        file_.colours = default_palette();
        while (!chunks.at_end()) {
            const std::string_view id = chunks.take(4);
            const auto content_bytes = chunks.read<std::uint32_t>();
            const auto children_bytes = chunks.read<std::uint32_t>();
            const std::string name = fmt::format("a {} chunk", excerpt(id));
            ByteReader chunk(chunks.take(content_bytes), name);
            chunks.take(children_bytes);
            parse_chunk(id, chunk);
        }
        if (size_) throw failure("a SIZE chunk has no XYZI chunk after it");
        if (file_.nodes.empty() && !file_.models.empty()) play_models_in_turn();
        return std::move(file_);
    }

private:
    static constexpr std::size_t kMostSettings = 64;

    void parse_chunk(std::string_view id, ByteReader& chunk) {
        if (id == "SIZE") {
            size_ = chunk.read<glm::ivec3>();
        } else if (id == "XYZI") {
            add_model(chunk);
        } else if (id == "TDCZ") {
            throw failure("Teardown's compressed .vox files are not supported");
        } else if (id == "RGBA") {
            for (file_.last_colour = 0; file_.last_colour < 255 && !chunk.at_end();)
                file_.colours[++file_.last_colour] = from_rgb(chunk.read_big_endian<std::uint32_t>() >> 8);
        } else if (id == "MATL" || id == "MATT") {
            const auto index = chunk.read<std::uint32_t>();
            const Material material = id == "MATL" ? parse_material(Dict(chunk)) : parse_old_material(chunk);
            if (index < file_.materials.size()) file_.materials[index] = material;
        } else if (id == "nTRN") {
            parse_transform(chunk, add_node(chunk));
        } else if (id == "nGRP") {
            parse_group(chunk, add_node(chunk));
        } else if (id == "nSHP") {
            parse_keys(chunk, add_node(chunk), true);
        } else if (id == "LAYR") {
            const auto layer = chunk.read<std::int32_t>();
            file_.layer_hidden[layer] = Dict(chunk).number("_hidden") == 1;
        } else if (id == "rOBJ" && file_.settings.size() < kMostSettings) {
            const Dict properties(chunk);
            file_.settings[properties.text("_type")] = properties;
        } else if (id == "rCAM" && file_.cameras.size() < kCameraSlots) {
            chunk.take(4);  // The slot.
            file_.cameras.emplace_back(chunk);
        }
    }

    void add_model(ByteReader& chunk) {
        if (!size_) throw failure("an XYZI chunk has no SIZE chunk before it");
        const glm::ivec3 size = checked_size(*std::exchange(size_, std::nullopt));
        const auto count = chunk.read<std::uint32_t>();
        file_.models.push_back({size, chunk.take(count, 4)});
    }

    Node& add_node(ByteReader& chunk) {
        const auto [entry, is_new] = file_.nodes.try_emplace(chunk.read<std::int32_t>());
        if (!is_new) throw failure("two nodes of the scene graph have the id {}", entry->first);
        const Dict properties(chunk);
        entry->second.hidden = properties.number("_hidden") == 1;
        entry->second.loops = properties.number("_loop") == 1;
        return entry->second;
    }

    void parse_transform(ByteReader& chunk, Node& node) {
        node.children = {chunk.read<std::int32_t>()};
        chunk.take(4);  // Reserved.
        node.layer = chunk.read<std::int32_t>();
        parse_keys(chunk, node, false);
    }

    void parse_keys(ByteReader& chunk, Node& node, bool is_shape) {
        std::vector<StoredKey> keys;
        for (auto count = chunk.read<std::uint32_t>(); count > 0; --count) {
            const auto model = is_shape ? std::optional(chunk.read<std::int32_t>()) : std::nullopt;
            keys.push_back({Dict(chunk), model, keys.size()});
        }
        std::ranges::sort(keys, {}, [](const StoredKey& key) { return std::pair(key.time, key.place); });
        const auto clashing = std::ranges::unique(keys, {}, &StoredKey::frame);
        file_.clashing_keys += clashing.size();
        keys.erase(clashing.begin(), clashing.end());
        if (keys.size() > 1) node.last_frame = keys.back().frame();
        for (const StoredKey& key : keys) {
            if (all_keys_ || node.keys.empty()) node.keys.push_back({key.frame(), key.pose()});
        }
    }

    /// As versions before 0.99 did. Their PACK chunk only counts the models, and some writers omit it.
    void play_models_in_turn() {
        Node& shape = file_.nodes[0];
        shape.last_frame = static_cast<int>(file_.models.size()) - 1;
        for (int model = 0; model <= (all_keys_ ? shape.last_frame : 0); ++model)
            shape.keys.push_back({model, {.model = model}});
    }

    bool all_keys_;
    File file_;
    std::optional<glm::ivec3> size_;  // Of the model whose voxels come next.
};

}  // namespace

Dict::Dict(ByteReader& reader) {
    for (auto count = reader.read<std::uint32_t>(); count > 0; --count) {
        const std::string_view key = reader.read_string();
        entries_.emplace_back(key, reader.read_string());
    }
}

std::string_view Dict::text(std::string_view key) const {
    for (const auto& [name, value] : entries_) {
        if (name == key) return value;
    }
    return {};
}

double Dict::number(std::string_view key, double otherwise) const {
    const std::optional<double> value = parse_number<double>(trim(text(key)));
    return value && std::isfinite(*value) ? *value : otherwise;
}

glm::dvec3 Dict::vector(std::string_view key) const {
    std::vector<std::string_view> fields;
    split_fields(text(key), ' ', fields);
    glm::dvec3 vector(0);
    if (fields.empty()) return vector;
    for (int axis = 0; axis < 3; ++axis) {
        const auto value = fields.size() == 3 ? parse_number<double>(fields[axis]) : std::nullopt;
        if (!value || !std::isfinite(*value)) {
            throw failure("{} is \"{}\", not three numbers", key, excerpt(text(key)));
        }
        vector[axis] = *value;
    }
    return vector;
}

File parse_file(std::string_view bytes, bool all_keys) {
    if (!bytes.starts_with("VOX ")) throw failure("not a MagicaVoxel file: it does not start with \"VOX \"");
    ByteReader reader(bytes, "the file");
    reader.take(8);  // The version goes unchecked, because new ones only add chunks.
    if (reader.take(4) != "MAIN") throw failure("the first chunk is not MAIN");
    const auto content_bytes = reader.read<std::uint32_t>();
    const auto children_bytes = reader.read<std::uint32_t>();
    reader.take(content_bytes);
    if (children_bytes == 0 && !reader.at_end())
        throw failure("the MAIN chunk claims to be empty, but is not");
    File file = ChunkParser(all_keys).parse({reader.take(children_bytes), "the file"});
    file.unread_bytes = reader.rest().size();
    return file;
}

}  // namespace voxstage::vox
