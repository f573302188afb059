#include "svo/io/volume/vdb_file.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <optional>

#include <glm/vec3.hpp>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/memory.hpp"

namespace voxstage::vdb {
namespace {

// The versions of the format that changed its layout.
constexpr std::uint32_t kOldestVersion = 217;
constexpr std::uint32_t kUuidAsText = 218;
constexpr std::uint32_t kNamesAndMaps = 219;
constexpr std::uint32_t kOptionalZip = 220;
constexpr std::uint32_t kRealFrustumBox = 221;
constexpr std::uint32_t kMaskedValues = 222;

constexpr std::uint32_t kZip = 1;
constexpr std::uint32_t kActiveOnly = 2;
constexpr std::uint32_t kBlosc = 4;

struct ValueType {
    std::string_view tree;
    std::size_t bytes;
    std::size_t half_bytes = 0;  // Only reals have a half-sized form.
    std::size_t bit_leaves = 0;  // The masks that make up a leaf of booleans, which is not compressed.
};

constexpr std::array kValueTypes{
    ValueType{"Tree_float_5_4_3", 4, 2},   ValueType{"Tree_double_5_4_3", 8, 2},
    ValueType{"Tree_vec3s_5_4_3", 12, 6},  ValueType{"Tree_vec3d_5_4_3", 24, 6},
    ValueType{"Tree_int32_5_4_3", 4},      ValueType{"Tree_int64_5_4_3", 8},
    ValueType{"Tree_vec3i_5_4_3", 12},     ValueType{"Tree_bool_5_4_3", 1, 0, 2},
    ValueType{"Tree_mask_5_4_3", 1, 0, 1},
};

void require_sound(bool is_sound, std::string_view part) {
    if (!is_sound) throw failure("the file is damaged in {}", part);
}

const ValueType& value_type(const Grid& grid) {
    const auto* type = std::ranges::find(kValueTypes, grid.type, &ValueType::tree);
    if (type == kValueTypes.end())
        throw failure("grids of the type {} are not supported", excerpt(grid.type));
    return *type;
}

std::size_t count_set(std::string_view mask) {
    std::size_t count = 0;
    for (std::size_t at = 0; at < mask.size(); at += 8)
        count += std::popcount(load_value<std::uint64_t>(&mask[at]));
    return count;
}

/// Steps over a tree as OpenVDB will read it, without unpacking any values.
class TreeWalk {
public:
    TreeWalk(const Grid& grid, ByteReader& reader) : grid_(grid), type_(value_type(grid)), reader_(reader) {
        require_sound(reader_.read<std::uint32_t>() == 1, "a grid's count of buffers");
        reader_.take(type_.bytes);  // The background.
        const auto tiles = reader_.read<std::uint32_t>();
        const auto children = reader_.read<std::uint32_t>();
        for (std::uint32_t i = 0; i < tiles; ++i) {
            read_root_entry(i == 0);
            reader_.take(type_.bytes);
            require_sound(reader_.read<std::uint8_t>() <= 1, "a tile");
        }
        for (std::uint32_t i = 0; i < children; ++i) skip_node(read_root_entry(i == 0), 5, 7);
        for (const Leaf& leaf : leaves_) skip_leaf(leaf);
    }

    /// Roughly what OpenVDB allocates for it.
    double memory() const { return memory_; }

private:
    static constexpr std::size_t kLeafMaskBytes = 64;

    struct Leaf {
        std::string_view mask;
        glm::ivec3 origin;
    };

    /// The leaves' values follow in the order of the root's sorted table, so its entries must be in it too.
    glm::ivec3 read_root_entry(bool is_first) {
        constexpr int kEntrySide = 4096;
        const auto [x, y, z] = reader_.read<std::array<std::int32_t, 3>>();
        const bool is_in_order = std::exchange(last_entry_, {x, y, z}) < std::array{x, y, z} || is_first;
        require_sound(is_in_order && (x | y | z) % kEntrySide == 0, "a node's position");
        return {x, y, z};
    }

    /// A node has 2^`shift` children along each axis, which are 2^`child_shift` cells wide.
    void skip_node(glm::ivec3 origin, int shift, int child_shift) {
        const int slots = 1 << (3 * shift);
        const std::string_view children = reader_.take(slots / 8);
        const std::string_view active = reader_.take(slots / 8);
        if (grid_.version >= kMaskedValues) {
            skip_masked_values(active);
        } else {
            skip_values(slots - count_set(children));
        }
        memory_ += slots * static_cast<double>(std::max(type_.bytes, sizeof(void*)));
        for (int first = 0; first < slots; first += 64) {
            for (auto rest = load_value<std::uint64_t>(&children[first / 8]); rest != 0; rest &= rest - 1) {
                const int slot = first + std::countr_zero(rest);
                const glm::ivec3 place =
                    glm::ivec3(slot >> 2 * shift, slot >> shift, slot) & ((1 << shift) - 1);
                const glm::ivec3 low = origin + (place << child_shift);
                if (shift == 5) {
                    skip_node(low, 4, 3);
                } else {
                    leaves_.push_back({reader_.take(kLeafMaskBytes), low});
                }
            }
        }
    }

    void skip_leaf(const Leaf& leaf) {
        const std::string_view active = reader_.take(kLeafMaskBytes);
        require_sound(active == leaf.mask, "a leaf's mask");
        memory_ += 2 * kLeafMaskBytes + (type_.bit_leaves > 0 ? 0 : 512 * static_cast<double>(type_.bytes));
        if (type_.bit_leaves == 0 && grid_.version >= kMaskedValues) return skip_masked_values(active);
        require_sound(reader_.read<glm::ivec3>() == leaf.origin, "a leaf's position");
        if (type_.bit_leaves > 0) {
            reader_.take(type_.bit_leaves - 1, kLeafMaskBytes);
        } else {
            const auto buffers = reader_.read<std::uint8_t>();
            require_sound(buffers >= 1 && buffers <= INT8_MAX, "a leaf's count of buffers");
            for (int i = 0; i < buffers; ++i) skip_values(8 * kLeafMaskBytes);
        }
    }

    /// A node's values. The first byte says how the inactive ones are given: by up to two values and a mask
    /// that picks between them or, in the last form, along with the active ones.
    void skip_masked_values(std::string_view active) {
        constexpr std::array<std::size_t, 7> kInactiveValues{0, 0, 1, 0, 1, 2, 0};
        constexpr std::array<std::size_t, 7> kMasks{0, 0, 0, 1, 1, 1, 0};
        const auto form = reader_.read<std::uint8_t>();
        require_sound(form < kMasks.size(), "a node's values");
        reader_.take(kInactiveValues[form] * type_.bytes + kMasks[form] * active.size());

        const bool active_only = (grid_.compression & kActiveOnly) != 0 && form != kMasks.size() - 1;
        skip_values(active_only ? count_set(active) : 8 * active.size());
    }

    void skip_values(std::size_t count) {
        const bool is_half = grid_.is_half && type_.half_bytes > 0;
        if (!is_half || count > 0) skip_chunk(count * (is_half ? type_.half_bytes : type_.bytes));
    }

    void skip_chunk(std::size_t unpacked) {
        const auto plain =
            -static_cast<std::int64_t>(unpacked);  // The length of one that is stored as it is.
        const auto length = (grid_.compression & (kZip | kBlosc)) != 0 ? reader_.read<std::int64_t>() : plain;
        require_sound(length > 0 || length == plain, "the length of a node's values");
        const std::string_view chunk = reader_.take(length > 0 ? length : unpacked);
        if (length <= 0 || (grid_.compression & kBlosc) == 0) return;
        // Blosc goes by the lengths in its own header.
        const auto header = ByteReader(chunk, "a node's values").read<std::array<std::uint32_t, 4>>();
        require_sound(header[1] == unpacked && header[3] == chunk.size(), "the length of a node's values");
    }

    const Grid& grid_;
    const ValueType& type_;
    ByteReader& reader_;
    std::array<std::int32_t, 3> last_entry_{};
    std::vector<Leaf> leaves_;
    double memory_ = 0;
};

/// Takes the entries that bear on reading, and steps over the rest.
void read_metadata(ByteReader& reader, Grid& grid) {
    for (auto count = reader.read<std::uint32_t>(); count > 0; --count) {
        const std::string_view key = reader.read_string();
        reader.read_string();  // The type.
        const std::string_view value = reader.read_string();
        if (key == "name") grid.name = value;
        if (key == "class") grid.grid_class = value;
        if (key == "is_saved_as_half_float") grid.is_half = value == "\1";
    }
}

/// Returns whether it is a frustum, which another map follows.
bool skip_map(ByteReader& reader, std::uint32_t version) {
    constexpr std::string_view kFrustum = "NonlinearFrustumMap";
    static const std::map<std::string_view, std::size_t> doubles{{"AffineMap", 16},
                                                                 {"UnitaryMap", 16},
                                                                 {"TranslationMap", 3},
                                                                 {"ScaleMap", 15},
                                                                 {"UniformScaleMap", 15},
                                                                 {"ScaleTranslateMap", 18},
                                                                 {"UniformScaleTranslateMap", 18},
                                                                 {kFrustum, 8}};
    static const std::map<std::string_view, std::size_t> old_doubles{{"LinearTransform", 67},
                                                                     {"FrustumTransform", 186}};
    const auto& known = version >= kNamesAndMaps ? doubles : old_doubles;
    const auto map = known.find(reader.read_string());
    require_sound(map != known.end(), "a grid's transform");
    const bool has_whole_box = map->first == kFrustum && version < kRealFrustumBox;  // Six ints, not doubles.
    reader.take(map->second - (has_whole_box ? 3 : 0), sizeof(double));
    return map->first == kFrustum;
}

/// What `step` takes from the reader.
template <class Step>
std::string_view bytes_taken(ByteReader& reader, Step step) {
    const std::string_view before = reader.rest();
    step();
    return before.substr(0, before.size() - reader.rest().size());
}

}  // namespace

File parse_file(std::string_view bytes) {
    if (!bytes.starts_with(" BDV")) throw failure("not an OpenVDB file");
    ByteReader reader(bytes, "the file");
    reader.take(8);
    File file{.version = reader.read<std::uint32_t>(), .grids = {}};
    if (file.version < kOldestVersion) {
        throw failure("version {} of the format is older than {}, the first that can be read", file.version,
                      kOldestVersion);
    }
    reader.take(8);                                             // The version of the library that wrote it.
    const bool has_offsets = reader.read<std::uint8_t>() != 0;  // Not if it was written to a stream.
    const bool says_if_zipped = file.version >= kOptionalZip && file.version < kMaskedValues;
    const std::uint32_t old_compression = !says_if_zipped || reader.read<std::uint8_t>() != 0 ? kZip : 0;
    reader.take(file.version >= kUuidAsText ? 36 : 16);
    Grid ignored;
    read_metadata(reader, ignored);

    std::map<std::string_view, std::size_t> by_unique_name;
    for (auto count = reader.read<std::uint32_t>(); count > 0; --count) {
        const std::string_view unique_name = reader.read_string();
        Grid grid;
        grid.version = file.version;
        grid.type = reader.read_string();
        grid.type = grid.type.substr(0, grid.type.find("_HalfFloat"));
        const std::string_view parent = reader.read_string();
        const std::uint64_t end = reader.read<std::array<std::uint64_t, 3>>().back();
        grid.compression = file.version >= kMaskedValues ? reader.read<std::uint32_t>() : old_compression;
        read_metadata(reader, grid);
        if (grid.name.empty() && file.version < kNamesAndMaps)
            grid.name = unique_name.substr(0, unique_name.find('\x1E'));  // A number may follow that.
        grid.transform = bytes_taken(reader, [&] {
            if (skip_map(reader, file.version))
                require_sound(!skip_map(reader, file.version), "a grid's transform");
        });
        if (!parent.empty()) {  // An instance: another grid's tree, under its own name and transform.
            require_sound(by_unique_name.contains(parent), "the name of an instance's parent");
            const Grid& owner = file.grids[by_unique_name[parent]];
            grid = {grid.name,         grid.grid_class, owner.type, owner.is_half,
                    owner.compression, grid.transform,  owner.tree, file.version};
        } else if (has_offsets) {
            grid.tree = reader.take(end - (bytes.size() - reader.rest().size()));
        } else {
            grid.tree = bytes_taken(reader, [&] { const TreeWalk walk(grid, reader); });
        }
        by_unique_name[unique_name] = file.grids.size();
        file.grids.push_back(grid);
    }
    return file;
}

void check_tree(const Grid& grid) {
    ByteReader reader(grid.tree, "the grid");
    const TreeWalk walk(grid, reader);
    require_sound(reader.at_end(), "the length of a grid");
    require_memory(walk.memory(), "unpacking the grid");
}

}  // namespace voxstage::vdb
