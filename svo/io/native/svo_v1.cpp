// The voxels of a .svo file of version 1: a plain octree, cut into bricks. It is shared as it is read.

#include <atomic>

#include "svo/build/builder.hpp"
#include "svo/build/region_bins.hpp"
#include "svo/io/core/bytes.hpp"
#include "svo/io/native/svo_voxels.hpp"

namespace voxstage::svo {
namespace {

constexpr int kBrickLevels = 8;
constexpr int kBrickHeight = kBrickLevels / 2 - 1;
constexpr std::size_t kMaxBrickBytes = ((std::size_t{1} << 3 * kBrickLevels) - 1) / 7;

/// The bit that an Octree has for each child in Morton order, which is by octant and then by octant again.
constexpr auto kRowBits = [] {
    std::array<std::uint8_t, 64> bits{};
    for (int morton = 0; morton < 64; ++morton) {
        const auto along = [&](int axis) { return (morton >> axis & 1) + 2 * (morton >> (3 + axis) & 1); };
        bits[morton] = static_cast<std::uint8_t>(along(0) + 4 * along(1) + 16 * along(2));
    }
    return bits;
}();

/// Reads the levels of a brick depth first, which keeps to the order of each.
class Levels {
public:
    /// Throws Error unless `bytes` are exactly one brick.
    explicit Levels(std::string bytes) : bytes_(std::move(bytes)) {
        ByteReader reader(bytes_, "the octree");
        std::uint64_t stored = 1;
        std::uint64_t implied = 0;  // Nodes below a full one.
        for (const char*& next : next_) {
            next = reader.rest().data();
            for (const std::uint8_t mask : reader.take(std::exchange(stored, 0))) {
                stored += count_bits(mask);
                implied += mask == kFull ? 1 : 0;
            }
            implied *= 8;
        }
        if (!reader.at_end()) throw failure("the octree has nodes without a parent");
        cell_count_ = stored + implied;
    }

    std::uint64_t cell_count() const { return cell_count_; }

    /// Calls `visit(bit, is_full)` for each child of the next node of that height, in Morton order.
    template <class Visit>
    void read_node(int height, bool is_full, Visit visit) {
        const int level = 2 * (kBrickHeight - height);
        const std::uint8_t octants = is_full ? kFull : *next_[level]++;
        for (unsigned outer = all_if_full(octants); outer != 0; outer &= outer - 1) {
            const std::uint8_t children = octants == kFull ? kFull : *next_[level + 1]++;
            for (unsigned inner = all_if_full(children); inner != 0; inner &= inner - 1)
                visit(kRowBits[8 * lowest_bit(outer) + lowest_bit(inner)], children == kFull);
        }
    }

private:
    static constexpr std::uint8_t kFull = 0;  // To the last cell. Its descendants are left out.

    static unsigned all_if_full(std::uint8_t mask) { return mask == kFull ? 0xFF : mask; }

    std::string bytes_;
    std::array<const char*, kBrickLevels> next_{};
    std::uint64_t cell_count_ = 0;
};

/// Lists the cells of the top brick, which are the other bricks.
void list_bricks(Levels& top, int height, bool is_full, glm::ivec3 low, std::vector<glm::ivec3>& bricks) {
    top.read_node(height, is_full, [&](std::uint32_t bit, bool child_is_full) {
        const glm::ivec3 child = low + child_offset(bit) * (width_at(height) / 4);
        if (height == 0) return bricks.push_back(child);
        list_bricks(top, height - 1, child_is_full, child, bricks);
    });
}

class BrickReader {
public:
    BrickReader(Levels& levels, const char* colours, std::span<const Attribute> palette, Store& store)
        : levels_(levels), colours_(colours), palette_(palette), store_(store) {}

    Node read(int height, bool is_full) {
        if (is_full && palette_.size() == 1 && height > 0) return store_.solid({palette_[0]}, height);
        if (height == 0) return read_leaf(is_full);
        std::array<Node, 64> by_bit{};
        levels_.read_node(height, is_full, [&](std::uint32_t bit, bool child_is_full) {
            by_bit[bit] = read(height - 1, child_is_full);
        });
        Children children;
        for (std::uint32_t bit = 0; bit < 64; ++bit) children.add(bit, by_bit[bit]);
        return store_.parent(children, height);
    }

private:
    Node read_leaf(bool is_full) {
        std::uint64_t mask = 0;
        levels_.read_node(0, is_full, [&](std::uint32_t bit, bool /*is_full*/) {
            mask |= std::uint64_t{1} << bit;
            if (palette_.empty()) voxels_[bit] = load_value<Attribute>(std::exchange(colours_, colours_ + 4));
            if (palette_.size() > 1) voxels_[bit] = palette_[static_cast<std::uint8_t>(*colours_++)];
        });
        return palette_.size() == 1 ? store_.plain_leaf(mask, {palette_[0]})
                                    : store_.leaf(mask, voxels_.data());
    }

    Levels& levels_;
    const char* colours_;
    std::span<const Attribute> palette_;
    Store& store_;
    std::array<Attribute, 64> voxels_;
};

std::string unpack_colours(std::string_view section, std::uint64_t count, const Description& description) {
    const std::size_t bytes = count * (description.palette.empty() ? sizeof(Attribute) : 1);
    std::string colours = unpack_section(section, bytes);
    if (colours.size() != bytes) throw failure("a brick has fewer colours than voxels");
    if (!description.palette.empty())
        description.check({reinterpret_cast<const std::uint8_t*>(colours.data()), bytes});
    return colours;
}

}  // namespace

SceneData read_bricks(const Sections& sections, const Description& description, Progress& progress) {
    if (description.voxel_count == 0) return {};
    if (description.voxel_count > UINT32_MAX) throw failure("the number of voxels is out of range");
    Levels top(sections.unpack_only("TREE", kMaxBrickBytes));
    const bool has_colours = description.palette.size() != 1;
    if (sections.all("BRIK").size() != top.cell_count() ||
        sections.all("COLR").size() != (has_colours ? top.cell_count() : 0)) {
        throw failure("the tree has {} bricks, but there are {} BRIK and {} COLR sections", top.cell_count(),
                      sections.all("BRIK").size(), sections.all("COLR").size());
    }
    std::vector<glm::ivec3> bricks;
    list_bricks(top, kBrickHeight, false, glm::ivec3(0), bricks);

    std::atomic<std::uint64_t> voxels = 0;
    SceneBuilder builder(progress);
    builder.add_frame(bricks.size(), [&](std::size_t brick, SceneBuilder::Piece& piece) {
        Levels levels(unpack_section(sections.all("BRIK")[brick], kMaxBrickBytes));
        voxels += levels.cell_count();
        if (voxels > description.voxel_count) throw failure("there are more voxels than stated");
        const std::string colours =
            has_colours ? unpack_colours(sections.all("COLR")[brick], levels.cell_count(), description) : "";
        const Node root =
            BrickReader(levels, colours.data(), description.palette, piece.store).read(kBrickHeight, false);
        piece.parts.push_back(
            {region_key(bricks[brick] * (width_at(kBrickHeight) / kRegionSide)), kBrickHeight, root});
    });
    SceneData scene = std::move(builder).finish();
    description.check(scene.attributes.table.span());
    if (scene.tree.box() != CellBox{glm::ivec3(0), description.size})
        throw failure("the voxels do not have the box that the file states");
    return scene;
}

}  // namespace voxstage::svo
