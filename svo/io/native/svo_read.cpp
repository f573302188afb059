// Reads the .svo format, which docs/svo-format.md specifies. One pass counts each brick's nodes and a second
// expands the bricks straight into place, so that loading takes little more memory than the scene.

#include <atomic>
#include <cmath>
#include <numeric>

#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include "svo/build/footprint.hpp"
#include "svo/io/core/bytes.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/native/svo_brick.hpp"
#include "svo/io/native/svo_sections.hpp"
#include "svo/scene/material.hpp"
#include "svo/util/memory.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

using svo::kBrickTiers;

template <class T>
T read_within(ByteReader& reader, double low, double high, std::string_view what) {
    const T value = reader.read<T>();
    if (!(double(value) >= low && double(value) <= high))
        throw failure("{} is {}, which is out of range", what, value);
    return value;
}

template <class Vector>
Vector read_finite(ByteReader& reader, std::string_view what) {
    Vector vector;
    for (int i = 0; i < Vector::length(); ++i) vector[i] = read_within<double>(reader, -1e100, 1e100, what);
    return vector;
}

struct Head {
    glm::ivec3 size;
    std::uint64_t voxel_count;
    glm::dmat4 source_from_cells;
};

Head parse_head(std::string_view bytes) {
    ByteReader reader(bytes, "the HEAD section");
    Head head{};
    for (int axis = 0; axis < 3; ++axis) head.size[axis] = read_within<int>(reader, 0, kMaxSide, "a side");
    head.voxel_count = read_within<std::uint64_t>(reader, 0, kMaxVoxels, "the number of voxels");
    for (int column = 0; column < 4; ++column) {
        head.source_from_cells[column] = read_finite<glm::dvec4>(reader, "an entry of the transform");
    }
    if (!std::isnormal(glm::determinant(head.source_from_cells)))
        throw failure("the transform has no inverse");
    return head;
}

std::vector<Material> parse_materials(std::string_view bytes) {
    std::vector<Material> materials;
    for (ByteReader reader(bytes, "the MATL section"); !reader.at_end();) {
        materials.push_back(
            {.kind = MaterialKind(read_within<std::uint32_t>(reader, 0, 2, "a material's kind")),
             .weight = reader.read<float>(),
             .roughness = reader.read<float>(),
             .ior = reader.read<float>(),
             .density = reader.read<float>(),
             .emission = reader.read<float>()});
    }
    if (const std::string fault = find_fault(materials); !fault.empty()) throw Error(fault);
    return materials;
}

std::vector<SceneCamera> parse_cameras(std::string_view bytes) {
    std::vector<SceneCamera> cameras;
    for (ByteReader reader(bytes, "the CAMS section"); !reader.at_end();) {
        cameras.push_back({.name = std::string(reader.read_string()),
                           .eye = read_finite<glm::dvec3>(reader, "a camera's position"),
                           .target = read_finite<glm::dvec3>(reader, "a camera's target"),
                           .fov_degrees = read_within<double>(reader, 0, 180, "a camera's field of view"),
                           .ortho_height = read_within<double>(reader, 0, 1e100, "a camera's height")});
    }
    return cameras;
}

void check_materials(std::span<const Attribute> attributes, std::size_t material_count) {
    std::uint8_t highest = 0;
    for (const Attribute attribute : attributes) highest = std::max(highest, attribute.material);
    if (highest >= material_count) throw failure("a colour refers to a missing material, {}", highest);
}

RawVector<Attribute> parse_palette(std::string_view bytes) {
    RawVector<Attribute> palette;
    for (ByteReader reader(bytes, "the PALT section"); !reader.at_end();)
        palette.push_back(reader.read<Attribute>());
    return palette;
}

/// Whether the tight box of the voxels is [0, size), as the tree claims.
bool has_tight_box(const Octree& tree) {
    glm::ivec3 low(kMaxSide);
    glm::ivec3 high(0);
    const auto could_grow_box = [&](const Cursor& node) {
        return glm::min(low, node.low()) != low || glm::max(high, node.low() + node.width()) != high;
    };
    tree.root().search(could_grow_box, [&](glm::ivec3 cell, std::uint32_t /*slot*/) {
        low = glm::min(low, cell);
        high = glm::max(high, cell + 1);
    });
    return low == glm::ivec3(0) && high == tree.size();
}

[[noreturn]] void fail_size() {
    throw failure("the voxels do not have the box that the file states");
}

/// Expands the tree and the colours into a scene that has its materials and its palette.
class TreeLoader {
public:
    TreeLoader(const svo::Sections& sections, const Head& head, SceneData& scene, Progress& progress)
        : sections_(sections),
          head_(head),
          scene_(scene),
          progress_(progress),
          palette_size_(scene.attributes.table.size()),
          first_tier_(kMaxTiers - tiers_for_depth(depth_for_size(head.size))) {}

    void load() {
        const svo::DecodedBrick top = read_top();
        count_bricks();
        allocate(top.tiers());
        for (int tier = 0; tier < kBrickTiers; ++tier) place_nodes(tier, 0, top.tiers()[tier]);
        std::atomic<std::size_t> done = 0;
        parallel_for(order_.size(), [&](std::size_t brick) {
            expand_brick(brick);
            progress_.report("loading", static_cast<double>(++done) / static_cast<double>(order_.size()));
        });
        scene_.tree = Octree(head_.size, std::move(masks_));
        if (!has_tight_box(scene_.tree)) fail_size();
    }

private:
    std::size_t bytes_per_colour() const {
        if (palette_size_ == 0) return sizeof(Attribute);
        return palette_size_ == 1 ? 0 : 1;
    }

    void require_room(std::uint64_t nodes) const {
        require_memory(kNodeBytes * double(nodes) + double(head_.voxel_count * bytes_per_colour()),
                       fmt::format("a scene of {} voxels", head_.voxel_count));
    }

    std::string unpack_brick(std::size_t brick) const {
        return svo::unpack_section(sections_.all("BRIK")[order_[brick]], svo::kMaxBrickBytes);
    }

    svo::DecodedBrick read_top() {
        require_room(head_.voxel_count / 64);
        const std::string bytes = sections_.unpack_only("TREE", svo::kMaxBrickBytes);
        const std::size_t bricks = svo::count_brick(bytes).back();
        if (sections_.all("BRIK").size() != bricks ||
            sections_.all("COLR").size() != (palette_size_ == 1 ? 0 : bricks)) {
            throw failure("the tree has {} bricks, but there are {} BRIK and {} COLR sections", bricks,
                          sections_.all("BRIK").size(), sections_.all("COLR").size());
        }
        svo::DecodedBrick top(bytes);
        std::vector<std::uint32_t> in_file(bricks);
        std::iota(in_file.begin(), in_file.end(), 0);
        order_.resize(bricks);
        top.move_values<std::uint32_t>(in_file.data(), order_.data());
        return top;
    }

    void count_bricks() {
        starts_.resize(order_.size() + 1);
        const std::uint64_t max_leaves = available_memory() / sizeof(std::uint64_t);
        std::atomic<std::uint64_t> voxels = 0;
        std::atomic<std::uint64_t> leaves = 0;
        parallel_for(order_.size(), [&](std::size_t brick) {
            progress_.report("loading", 0);
            const svo::BrickCounts& counts = starts_[brick + 1] = svo::count_brick(unpack_brick(brick));
            voxels += counts.back();
            leaves += counts[kBrickTiers - 1];
            if (voxels > head_.voxel_count) throw failure("there are more voxels than stated");
            if (leaves > max_leaves) require_room(leaves);
        });
        if (voxels < head_.voxel_count) throw failure("there are fewer voxels than stated");
        for (std::size_t brick = 0; brick < order_.size(); ++brick) {
            for (int tier = 0; tier <= kBrickTiers; ++tier) starts_[brick + 1][tier] += starts_[brick][tier];
        }
    }

    void allocate(const svo::Tiers& top) {
        std::size_t nodes = 0;
        for (int tier = first_tier_; tier < kMaxTiers; ++tier) {
            tier_begin_[tier] = nodes;
            nodes += tier < kBrickTiers ? top[tier].size() : starts_.back()[tier - kBrickTiers];
        }
        require_room(nodes);
        masks_.resize(nodes);
        if (palette_size_ == 0) scene_.attributes.table.resize(head_.voxel_count);
        if (palette_size_ > 1) scene_.attributes.indices.resize(head_.voxel_count);
    }

    /// Copies a brick's nodes into the tree. The file's root is always 65,536 cells wide, so the tiers above
    /// a smaller scene's root must hold only a first child, and are dropped.
    void place_nodes(int tier, std::size_t first, std::span<const std::uint64_t> masks) {
        if (tier >= first_tier_) {
            std::copy(masks.begin(), masks.end(), &masks_[tier_begin_[tier] + first]);
        } else if (masks.front() != 1) {
            fail_size();
        }
    }

    void expand_brick(std::size_t index) {
        const svo::DecodedBrick brick(unpack_brick(index));
        for (int tier = 0; tier < kBrickTiers; ++tier) {
            place_nodes(kBrickTiers + tier, starts_[index][tier], brick.tiers()[tier]);
        }
        if (palette_size_ == 1) return;

        const std::size_t first = starts_[index].back();
        const std::size_t count = starts_[index + 1].back() - first;
        const std::size_t bytes = count * bytes_per_colour();
        const std::string colours = svo::unpack_section(sections_.all("COLR")[order_[index]], bytes);
        if (colours.size() != bytes) throw failure("a brick has fewer colours than voxels");
        if (palette_size_ == 0) {
            brick.move_values<std::uint32_t>(colours.data(), &scene_.attributes.table[first]);
            check_materials({&scene_.attributes.table[first], count}, scene_.materials.size());
        } else {
            std::uint8_t highest = 0;
            for (const std::uint8_t colour : colours) highest = std::max(highest, colour);
            if (highest >= palette_size_) throw failure("a voxel refers to a missing colour, {}", highest);
            brick.move_values<std::uint8_t>(colours.data(), &scene_.attributes.indices[first]);
        }
    }

    const svo::Sections& sections_;
    const Head& head_;
    SceneData& scene_;
    Progress& progress_;
    std::size_t palette_size_;  // 0 if every voxel has its own colour.
    int first_tier_;
    std::vector<std::uint32_t> order_;  // Each brick's place in the file.
    /// The nodes and voxels ahead of each brick, and last those of all bricks.
    std::vector<svo::BrickCounts> starts_;
    std::array<std::size_t, kMaxTiers> tier_begin_{};
    RawVector<std::uint64_t> masks_;
};

}  // namespace

SceneData read_svo(std::string_view bytes, const LoadOptions& /*options*/, Progress& progress) {
    const svo::Sections sections(bytes);
    const Head head = parse_head(sections.unpack_only("HEAD"));
    SceneData scene;
    scene.source_from_cells = head.source_from_cells;
    scene.materials = parse_materials(sections.unpack_only("MATL"));
    scene.cameras = parse_cameras(sections.unpack_only("CAMS"));
    if (head.voxel_count == 0) return scene;

    scene.attributes.table = parse_palette(sections.unpack_only("PALT", 256 * sizeof(Attribute)));
    check_materials(scene.attributes.table, scene.materials.size());
    TreeLoader(sections, head, scene, progress).load();
    return scene;
}

}  // namespace voxstage
