// The voxels of a .svo file of version 2: the packed arrays, in blocks. A link can only name a node of the
// next height down, so no file holds a cycle, and one pass checks them all.

#include <atomic>

#include "svo/io/core/bytes.hpp"
#include "svo/io/native/svo_voxels.hpp"
#include "svo/tree/extent.hpp"
#include "svo/tree/store.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage::svo {
namespace {

constexpr std::size_t kBlockNodes = 1 << 18;
constexpr std::size_t kBlockSlots = 1 << 21;

/// The nodes of one NODE section.
struct NodeBlock {
    std::uint32_t first;
    std::uint32_t count;
    int height;
};

std::vector<NodeBlock> node_blocks(const NodeArrays& nodes) {
    std::vector<NodeBlock> blocks;
    for (int height = 0; height <= kTopHeight; ++height) {
        const std::size_t end = nodes.packed_below[height + 1];
        for (std::size_t first = nodes.packed_below[height]; first < end; first += kBlockNodes)
            blocks.push_back(
                {std::uint32_t(first), std::uint32_t(std::min(kBlockNodes, end - first)), height});
    }
    return blocks;
}

/// The id or slot that a block's links count from.
std::uint32_t link_base(const NodeArrays& nodes, const NodeBlock& block) {
    return block.height == 0 ? 0 : nodes.packed_below[block.height - 1];
}

/// Most links name the first children that no node has had yet, or in a plain scene the colours of the last
/// leaf with as many voxels. Those two get a code that compresses to nearly nothing.
class LinkCoder {
public:
    std::uint32_t encode(Node node) {
        const std::uint32_t same = last_[count_bits(node.mask)];
        const std::uint32_t code = node.link == next_ ? kNext : (node.link == same ? kSame : node.link + 2);
        note(node);
        return code;
    }

    std::uint32_t decode(std::uint64_t mask, std::uint32_t code) {
        const std::uint32_t link =
            code == kNext ? next_ : (code == kSame ? last_[count_bits(mask)] : code - 2);
        note({mask, link});
        return link;
    }

private:
    static constexpr std::uint32_t kNext = 0;
    static constexpr std::uint32_t kSame = 1;

    void note(Node node) {
        next_ = std::max(next_, node.link + count_bits(node.mask));
        last_[count_bits(node.mask)] = node.link;
    }

    std::uint32_t next_ = 0;
    std::array<std::uint32_t, 65> last_{};
};

std::string pack_nodes(const NodeArrays& nodes, const NodeBlock& block) {
    std::string bytes(reinterpret_cast<const char*>(&nodes.masks[block.first]),
                      block.count * sizeof(Node::mask));
    LinkCoder coder;
    for (std::uint32_t id = block.first; id < block.first + block.count; ++id) {
        const Node node = nodes[id];
        append_values(bytes,
                      coder.encode({node.mask, node.mask == 0 ? 0 : node.link - link_base(nodes, block)}));
    }
    return pack_section("NODE", bytes);
}

template <class T>
std::string pack_slots(std::string_view tag, std::span<const T> slots, std::size_t block) {
    slots = slots.subspan(block * kBlockSlots, std::min(kBlockSlots, slots.size() - block * kBlockSlots));
    return pack_section(tag, {reinterpret_cast<const char*>(slots.data()), slots.size_bytes()});
}

std::string unpack_exactly(std::string_view section, std::size_t bytes) {
    std::string content = unpack_section(section, bytes);
    if (content.size() != bytes) throw failure("a {} section is too short", section.substr(0, 4));
    return content;
}

class ArrayReader {
public:
    ArrayReader(const Sections& sections, const Description& description, Progress& progress)
        : sections_(sections), description_(description), progress_(progress) {}

    SceneData read() && {
        read_layout();
        const std::vector<NodeBlock> blocks = node_blocks(nodes_);
        const std::size_t slot_blocks = divide_up(std::size_t{slot_count_}, kBlockSlots);
        if (sections_.all("NODE").size() != blocks.size() || sections_.all("SLOT").size() != slot_blocks)
            throw failure("the file should have {} NODE and {} SLOT sections", blocks.size(), slot_blocks);
        allocate();
        std::atomic<std::size_t> done = 0;
        const std::size_t count = blocks.size() + slot_blocks;
        parallel_for(count, [&](std::size_t i) {
            if (i < blocks.size()) {
                read_nodes(sections_.all("NODE")[i], blocks[i]);
            } else if (attributes_.per_voxel) {
                description_.check(read_block("SLOT", i - blocks.size(), std::span(colours_, slot_count_)));
            } else {
                description_.check(read_block("SLOT", i - blocks.size(), std::span(indices_, slot_count_)));
            }
            progress_.report("loading", static_cast<double>(++done) / static_cast<double>(count));
        });
        read_labels();
        const std::vector<std::uint32_t> roots = read_roots();
        reserve_for_edits(nodes_, attributes_);
        return {.tree = Octree::counted(std::move(nodes_), roots, box_),
                .attributes = std::move(attributes_)};
    }

private:
    void read_layout() {
        const std::string bytes = sections_.unpack_only("GRID");
        ByteReader reader(bytes, "the GRID section");
        const auto origin = reader.read<glm::uvec3>();
        for (int axis = 0; axis < 3; ++axis) {
            if (origin[axis] > unsigned(kMaxSide - description_.size[axis]))
                throw failure("the origin is out of range");
        }
        box_ = CellBox{glm::ivec3(0), description_.size} + glm::ivec3(origin);
        if (box_.empty() && box_.high != glm::ivec3(0)) throw failure("the box has no cells");
        top_height_ = height_for_size(box_.high);
        slot_count_ = reader.read<std::uint32_t>();
        std::uint64_t total = 0;
        for (int height = 0; height <= kTopHeight; ++height) {
            total += height <= top_height_ ? reader.read<std::uint32_t>() : 0;
            nodes_.packed_below[height + 1] = static_cast<std::uint32_t>(total);
        }
        if (std::max<std::uint64_t>(total, slot_count_) > kMaxStored)
            throw failure("the file is past the limit of {} nodes or slots", kMaxStored);
    }

    void allocate() {
        const std::size_t count = nodes_.packed_below.back();
        attributes_.per_voxel = description_.palette.empty() && slot_count_ > 0;
        require_memory(kNodeBytes * double(count) + double(slot_count_) * (attributes_.per_voxel ? 4 : 1),
                       "the scene");
        masks_ = nodes_.masks.grow(count);
        links_ = nodes_.links.grow(count);
        attributes_.table.append(description_.palette);
        if (attributes_.per_voxel) {
            colours_ = attributes_.table.grow(slot_count_);
        } else {
            indices_ = attributes_.indices.grow(slot_count_);
        }
    }

    void read_nodes(std::string_view section, const NodeBlock& block) {
        const std::string bytes = unpack_exactly(section, block.count * std::size_t(kNodeBytes));
        std::memcpy(masks_ + block.first, bytes.data(), block.count * sizeof(Node::mask));
        const char* codes = bytes.data() + block.count * sizeof(Node::mask);
        const std::uint32_t base = link_base(nodes_, block);
        const std::uint64_t below =
            block.height == 0 ? slot_count_ : nodes_.packed_below[block.height] - base;
        LinkCoder coder;
        for (std::uint32_t id = block.first; id < block.first + block.count;
             ++id, codes += sizeof(Node::link)) {
            const std::uint32_t link = coder.decode(masks_[id], load_value<std::uint32_t>(codes));
            if (std::uint64_t{link} + count_bits(masks_[id]) > below)
                throw failure("node {} links past the end of the tier below it", id);
            if (masks_[id] == 0 && block.height < top_height_) throw failure("node {} has no children", id);
            links_[id] = base + link;
        }
    }

    /// Returns the part of `items` that it has written.
    template <class T>
    std::span<const T> read_block(std::string_view tag, std::size_t block, std::span<T> items) const {
        items = items.subspan(block * kBlockSlots, std::min(kBlockSlots, items.size() - block * kBlockSlots));
        const std::string bytes = unpack_exactly(sections_.all(tag)[block], items.size_bytes());
        std::ranges::copy(std::as_bytes(std::span(bytes)), std::as_writable_bytes(items).begin());
        return items;
    }

    void read_labels() {
        const std::size_t blocks = sections_.all("LABL").size();
        const std::size_t count = attributes_.table.size();
        if (blocks == 0) return;
        if (blocks != divide_up(count, kBlockSlots))
            throw failure("the file should have {} LABL sections, or none", divide_up(count, kBlockSlots));
        const std::span labels(attributes_.labels.grow(count), count);
        parallel_for(blocks, [&](std::size_t block) { read_block("LABL", block, labels); });
    }

    std::vector<std::uint32_t> read_roots() const {
        const std::string bytes = sections_.unpack_only("ROOT");
        const std::uint32_t first = nodes_.packed_below[top_height_];
        std::vector<std::uint32_t> ids;
        std::vector<Node> roots;
        for (ByteReader reader(bytes, "the ROOT section"); ids.empty() || !reader.at_end();) {
            const auto root = reader.read<std::uint32_t>();
            if (root >= nodes_.size() - first) throw failure("a frame has a missing root, {}", root);
            roots.push_back(nodes_[ids.emplace_back(first + root)]);
        }
        if (enclose(nodes_, roots, top_height_, box_, {box_.low - 1, box_.high + 1}) != box_)
            throw failure("the voxels do not lie in the box that the file states");
        return ids;
    }

    const Sections& sections_;
    const Description& description_;
    Progress& progress_;
    CellBox box_;
    int top_height_ = 0;
    std::uint32_t slot_count_ = 0;
    NodeArrays nodes_;
    Attributes attributes_;
    // Where those are written.
    std::uint64_t* masks_ = nullptr;
    std::uint32_t* links_ = nullptr;
    Attribute* colours_ = nullptr;
    std::uint8_t* indices_ = nullptr;
};

}  // namespace

SceneData read_arrays(const Sections& sections, const Description& description, Progress& progress) {
    return ArrayReader(sections, description, progress).read();
}

void write_arrays(const SceneData& scene, OutputFile& file, Progress& progress) {
    const NodeArrays& nodes = scene.tree.nodes();
    const Attributes& attributes = scene.attributes;
    const int top_height = scene.tree.tiers() - 1;
    std::string layout;
    append_values(layout, scene.tree.box().low, static_cast<std::uint32_t>(attributes.slot_count()));
    for (int height = 0; height <= top_height; ++height)
        append_values(layout, nodes.packed_below[height + 1] - nodes.packed_below[height]);
    std::string roots;
    for (const Root& root : scene.tree.roots())
        append_values(roots, root.id - nodes.packed_below[top_height]);
    file.write(pack_section("GRID", layout) + pack_section("ROOT", roots));

    const std::vector<NodeBlock> blocks = node_blocks(nodes);
    const std::size_t first_labels = blocks.size() + divide_up(attributes.slot_count(), kBlockSlots);
    std::vector<std::string> sections(first_labels + divide_up(attributes.labels.size(), kBlockSlots));
    const auto pack = [&](std::size_t i) {
        if (i < blocks.size()) {
            sections[i] = pack_nodes(nodes, blocks[i]);
        } else if (i >= first_labels) {
            sections[i] = pack_slots("LABL", attributes.labels.span(), i - first_labels);
        } else if (attributes.per_voxel) {
            sections[i] = pack_slots("SLOT", attributes.table.span(), i - blocks.size());
        } else {
            sections[i] = pack_slots("SLOT", attributes.indices.span(), i - blocks.size());
        }
    };
    parallel_in_order(sections.size(), pack, [&](std::size_t i) {
        file.write(std::string(std::move(sections[i])));
        progress.report("writing", static_cast<double>(i) / static_cast<double>(sections.size()));
    });
}

}  // namespace voxstage::svo
