#include "svo/io/minecraft/block_scene.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include <glm/ext/matrix_transform.hpp>

#include "svo/build/builder.hpp"
#include "svo/io/core/import.hpp"
#include "svo/util/error.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage::minecraft {
namespace {

/// A state, and all else that a block's voxels depend on.
struct Look {
    StateNumber state = 0;
    std::uint8_t biome = 0;
    std::uint8_t variant : 7 = 0;
    std::uint8_t is_submerged : 1 = 0;

    std::uint32_t key() const { return std::bit_cast<std::uint32_t>(*this); }
};

/// A block as its parent holds it: a node or, with one cell, a voxel.
struct Placed {
    Node node{};
    VoxelValue voxel{};
};

std::uint32_t scrambled(std::uint32_t bits) {
    bits = (bits ^ bits >> 15) * 0x2C1B'3C6D;
    bits = (bits ^ bits >> 12) * 0x297A'2D39;
    return bits ^ bits >> 15;
}

/// The inverse of z_up_cell(), within a cube of that side.
glm::ivec3 file_cell(glm::ivec3 cell, int side, UpAxis up) {
    return up == UpAxis::y ? glm::ivec3(cell.x, cell.z, side - 1 - cell.y) : cell;
}

class TreeOfBlocks {
public:
    TreeOfBlocks(const BlockGrid& grid, UpAxis up, int cells, Store& store, Progress& progress)
        : grid_(grid), up_(up), cells_(cells), store_(store), progress_(progress) {
        for (const auto& entry : grid.sections()) sections_.push_back(&entry);
        for (const auto* entry : sections_) {
            const glm::ivec3 place = z_up_cell(entry->first, up);
            places_ = places_ | CellBox{place, place + 1};
        }
    }

    /// In sections, with Z up.
    const CellBox& places() const { return places_; }

    void use_plain_blocks(BlockLooks& looks) {
        designs_.resize(grid_.states.size(), {.variants = {{}}, .finish = {}});
        for (const Look look : find_looks()) {
            const BlockState& state = grid_.states[look.state];
            if (state.name != "moving_piston") placed_[look.key()] = {{1, 0}, {looks.plain(state)}};
        }
    }

    void use_shapes(BlockLooks& looks) {
        designs_.resize(1);
        for (std::size_t state = 1; state < grid_.states.size(); ++state)
            designs_.push_back(looks.design(grid_.states[state]));
        const std::vector<Look> all = find_looks();
        std::vector<std::optional<BlockCells>> made(all.size());
        const auto make = [&](std::size_t i) {
            made[i] = designs_[all[i].state]
                          .cells(all[i].variant, all[i].biome, all[i].is_submerged != 0)
                          .reduced(cells_);
        };
        parallel_in_order(all.size(), make, [&](std::size_t i) {
            placed_[all[i].key()] = store_block(*std::exchange(made[i], std::nullopt), all[i].state);
            progress_.report("shaping blocks", static_cast<double>(i) / static_cast<double>(all.size()));
        });
    }

    /// Of kTopHeight.
    Node root() {
        using Level = std::map<glm::ivec3, Node, BlockGrid::Order>;
        Level level;
        std::vector<std::vector<const Placed*>> blocks(sections_.size());
        const auto make = [&](std::size_t i) { blocks[i] = blocks_of(i); };
        parallel_in_order(sections_.size(), make, [&](std::size_t i) {
            level[z_up_cell(sections_[i]->first, up_) - places_.low] =
                store_section(std::exchange(blocks[i], {}));
            progress_.report("building", static_cast<double>(i) / static_cast<double>(sections_.size()));
        });
        for (int height = group_height() + 2; height <= kTopHeight; ++height) {
            std::map<glm::ivec3, std::array<Node, 64>, BlockGrid::Order> families;
            for (const auto& [place, node] : std::exchange(level, {}))
                families[place >> 2][child_bit(place, 0)] = node;
            for (const auto& [place, nodes] : families) {
                Children children;
                for (std::uint32_t bit = 0; bit < 64; ++bit) children.add(bit, nodes[bit]);
                level[place] = store_.parent(children, height);
            }
        }
        return level[glm::ivec3(0)];
    }

private:
    /// Of the node that holds 4x4x4 blocks.
    int group_height() const { return std::countr_zero(static_cast<unsigned>(cells_)) / 2; }

    Look look_at(std::size_t section, int index) const {
        const Section& own = sections_[section]->second;
        Look look{own.blocks[index]};
        const Design& design = designs_[look.state];
        // Variants repeat every four blocks, since any more would keep equal groups of blocks from being
        // shared.
        constexpr int kWithinGroup = 0x333;
        if (design.variants.size() > 1) look.variant = scrambled((index & kWithinGroup) + 1) % kVariants;
        if (!design.tint && !design.holds_water && !design.is_lava) return look;

        const glm::ivec3 block = sections_[section]->first * kSectionSide + Section::offset(index);
        if (design.holds_water || design.is_lava) {
            const Design& above = designs_[grid_.at(block + glm::ivec3(0, 1, 0))];
            look.is_submerged = design.is_lava ? above.is_lava : above.holds_water;
        }
        if (design.is_lava) return look;
        // Asking a block or two away frays the border of a biome. To blend would multiply the looks.
        const std::uint32_t random = scrambled(block.x ^ scrambled(block.z));
        const glm::ivec3 asked = block + glm::ivec3(random % 5, 2, random / 5 % 5) - 2;
        const Section* near = design.holds_water ? nullptr : grid_.section_at(asked);
        look.biome = near != nullptr ? near->biomes[Section::biome_index(asked)]
                                     : own.biomes[Section::biome_index(block)];
        return look;
    }

    std::vector<Look> find_looks() const {
        std::vector<std::set<std::uint32_t>> found(thread_slots());
        parallel_for(sections_.size(), [&](std::size_t section) {
            std::set<std::uint32_t>& keys = found[thread_slot()];
            for (std::uint32_t index = 0, last = 0; index < kSectionBlocks; ++index) {
                const std::uint32_t key = look_at(section, static_cast<int>(index)).key();
                if (key != 0 && std::exchange(last, key) != key) keys.insert(key);
            }
        });
        std::set<std::uint32_t> keys;
        for (std::set<std::uint32_t>& some : found) keys.merge(some);
        std::vector<Look> looks(keys.size());
        std::ranges::transform(keys, looks.begin(),
                               [](std::uint32_t key) { return std::bit_cast<Look>(key); });
        return looks;
    }

    Node store_leaf(const BlockCells& block, glm::ivec3 corner, Label label) {
        LeafValues values;
        std::uint64_t mask = 0;
        for (std::uint32_t bit = 0; bit < 64; ++bit) {
            const std::optional<Attribute>& voxel = block[file_cell(corner + child_offset(bit), cells_, up_)];
            mask |= std::uint64_t{voxel.has_value()} << bit;
            values[bit] = {voxel.value_or(Attribute{}), label};
        }
        return store_.leaf(mask, values);
    }

    Placed store_block(const BlockCells& block, Label label) {
        const std::optional<Attribute>& first = block[glm::ivec3(0)];
        if (cells_ == 1) return {{first.has_value(), 0}, {first.value_or(Attribute{}), label}};
        if (cells_ == kLeafWidth) return {store_leaf(block, glm::ivec3(0), label)};
        Children leaves;
        for (std::uint32_t bit = 0; bit < 64; ++bit)
            leaves.add(bit, store_leaf(block, child_offset(bit) * kLeafWidth, label));
        return {store_.parent(leaves, 1)};
    }

    /// In the tree's order: 64 groups of 64. Null for air.
    std::vector<const Placed*> blocks_of(std::size_t section) const {
        std::vector<const Placed*> blocks(kSectionBlocks);
        for (std::uint32_t i = 0, last = 0; i < kSectionBlocks; ++i) {
            const glm::ivec3 block =
                file_cell(child_offset(i / 64) * 4 + child_offset(i % 64), kSectionSide, up_);
            const std::uint32_t key = look_at(section, Section::index(block)).key();
            if (std::exchange(last, key) == key && i > 0) {
                blocks[i] = blocks[i - 1];
            } else if (const auto found = placed_.find(key);
                       found != placed_.end() && found->second.node.mask != 0) {
                blocks[i] = &found->second;
            }
        }
        return blocks;
    }

    Node store_group(std::span<const Placed* const> blocks) {
        Children children;
        LeafValues values;
        std::uint64_t mask = 0;
        for (std::uint32_t bit = 0; bit < 64; ++bit) {
            if (blocks[bit] == nullptr) continue;
            mask |= std::uint64_t{1} << bit;
            values[bit] = blocks[bit]->voxel;
            children.add(bit, blocks[bit]->node);
        }
        return cells_ == 1 ? store_.leaf(mask, values) : store_.parent(children, group_height());
    }

    Node store_section(const std::vector<const Placed*>& blocks) {
        Children groups;
        for (std::uint32_t bit = 0; bit < 64; ++bit)
            groups.add(bit, store_group(std::span(blocks).subspan(std::size_t{64} * bit, 64)));
        return store_.parent(groups, group_height() + 1);
    }

    const BlockGrid& grid_;
    UpAxis up_;
    int cells_;
    Store& store_;
    Progress& progress_;
    std::vector<const BlockGrid::Sections::value_type*> sections_;
    CellBox places_;
    std::vector<Design> designs_;                       // By state.
    std::unordered_map<std::uint32_t, Placed> placed_;  // By look.
};

}  // namespace

BlockImport::BlockImport(const LoadOptions& options, bool is_world, Progress& progress)
    : grid(chosen_blocks(options)),
      up_(options.up.value_or(UpAxis::y)),
      cells_(options.block_cells.value_or(is_world || !options.resource_packs.empty() ? 16 : 1)),
      has_shapes_(is_world || cells_ > 1 || !options.resource_packs.empty()),
      progress_(progress),
      looks_(options.resource_packs, progress) {
    if (cells_ != 1 && cells_ != 4 && cells_ != 16)
        throw wrong_call("--block-cells is 1, 4 or 16, not {}", cells_);
}

SceneData BlockImport::build() && {
    SceneBuilder builder(progress_);
    glm::dvec3 corner(0);
    if (grid.sections().empty()) {
        builder.add_frame(Node{}, kTopHeight);
    } else {
        TreeOfBlocks tree(grid, up_, cells_, builder.store(), progress_);
        const glm::dvec3 blocks = glm::dvec3(tree.places().size()) * double{kSectionSide};
        if (std::max({blocks.x, blocks.y, blocks.z}) * cells_ > kMaxSide) {
            throw failure(
                "{}x{}x{} blocks is past the limit of {} per axis: choose an --area, or fewer --block-cells",
                blocks.x, blocks.z, blocks.y, kMaxSide / cells_);
        }
        has_shapes_ ? tree.use_shapes(looks_) : tree.use_plain_blocks(looks_);
        builder.add_frame(tree.root(), kTopHeight);
        corner = glm::dvec3(tree.places().low) * double{kSectionSide};
    }
    const StateTable states = std::exchange(grid, BlockGrid({})).states;  // Before the memory peaks.
    trim_heap();

    SceneData scene = std::move(builder).finish();
    scene.materials = block_materials(cells_, has_shapes_);
    scene.source_from_cells = source_axes(up_) *
                              glm::scale(glm::translate(glm::dmat4(1), corner), glm::dvec3(1.0 / cells_)) *
                              scene.source_from_cells;
    looks_.warn(progress_);
    if (!has_shapes_) return realigned(std::move(scene), progress_);
    BlockInfo blocks{cells_, {}};
    for (std::size_t state = 0; state < states.size(); ++state) blocks.names.push_back(states[state].text());
    scene.blocks = std::make_shared<const BlockInfo>(std::move(blocks));
    return scene;
}

}  // namespace voxstage::minecraft
