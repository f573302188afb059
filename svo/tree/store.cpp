#include "svo/tree/store.hpp"

#include <numeric>

#include "svo/util/error.hpp"

namespace voxstage {

Node Store::leaf(std::uint64_t mask, const Attribute* attributes, const Label* labels) {
    if (mask == 0) return {};
    const auto gather = [mask]<class T>(const T* by_bit, std::array<T, 64>& run) {
        std::size_t count = 0;
        for (std::uint64_t rest = by_bit != nullptr ? mask : 0; rest != 0; rest &= rest - 1)
            run[count++] = by_bit[lowest_bit(rest)];
        return std::span<const T>(run.data(), count);
    };
    std::array<Attribute, 64> attribute_run;
    std::array<Label, 64> label_run;
    return {mask, attributes_.add(gather(attributes, attribute_run), gather(labels, label_run))};
}

Node Store::leaf(std::uint64_t mask, const LeafValues& values) {
    std::array<Attribute, 64> attributes;
    std::array<Label, 64> labels;
    std::size_t count = 0;
    for (std::uint64_t rest = mask; rest != 0; rest &= rest - 1, ++count) {
        attributes[count] = values[lowest_bit(rest)].attribute;
        labels[count] = values[lowest_bit(rest)].label;
    }
    return mask == 0 ? Node{}
                     : Node{mask, attributes_.add({attributes.data(), count}, {labels.data(), count})};
}

Node Store::plain_leaf(std::uint64_t mask, VoxelValue value) {
    if (std::exchange(plain_, value) != value) plain_links_ = {};
    std::optional<std::uint32_t>& link = plain_links_[count_bits(mask)];
    if (!link) {
        LeafValues same;
        same.fill(value);
        link = leaf(mask, same).link;
    }
    return {mask, *link};
}

void Store::read_leaf(Node leaf, LeafValues& values) const {
    const AttributeView view = attributes().view();
    for (std::uint64_t rest = leaf.mask; rest != 0; rest &= rest - 1) {
        const std::uint32_t entry = view.entry(leaf.link++);
        values[lowest_bit(rest)] = {view.table[entry], attributes().label_of_entry(entry)};
    }
}

std::uint32_t Store::intern(std::span<const std::uint64_t> masks, std::span<const std::uint32_t> links,
                            std::uint8_t height) {
    const auto equals = [&](std::uint32_t first) {
        return std::equal(masks.begin(), masks.end(), &nodes_.masks[first]) &&
               std::equal(links.begin(), links.end(), &nodes_.links[first]);
    };
    const std::uint32_t tag = RunIndex::tag(hash_items(masks) ^ hash_items(links), masks.size());
    return groups_[height].find_or_add(tag, equals, [&] {
        const std::size_t first = nodes_.size();
        if (first + masks.size() > kMaxStored)
            throw failure("the scene is past the limit of {} nodes that it cannot share", kMaxStored);
        // Room comes first, so that running out of memory leaves the three arrays in step.
        nodes_.masks.make_room(masks.size());
        nodes_.links.make_room(links.size());
        nodes_.appended.push_back({static_cast<std::uint8_t>(masks.size()), height});
        nodes_.masks.append(masks);
        nodes_.links.append(links);
        return static_cast<std::uint32_t>(first);
    });
}

Node Store::parent(const Children& children, int height) {
    if (children.mask_ == 0) return {};
    return {children.mask_,
            intern({children.masks_.data(), children.count_}, {children.links_.data(), children.count_},
                   static_cast<std::uint8_t>(height - 1))};
}

Node Store::solid(VoxelValue value, int height) {
    if (height == 0) return plain_leaf(kAllChildren, value);
    const Node child = solid(value, height - 1);
    Children children;
    for (std::uint32_t bit = 0; bit < 64; ++bit) children.add(bit, child);
    return parent(children, height);
}

Node Store::with_height(Node node, int from, int to) {
    for (; from > to; --from) node = nodes_.child(node, 0);
    for (; from < to; ++from) {
        Children only;
        only.add(0, node);
        node = parent(only, from + 1);
    }
    return node;
}

std::uint32_t Store::store_root(Node root, int height) {
    return intern({&root.mask, 1}, {&root.link, 1}, static_cast<std::uint8_t>(height));
}

RawVector<std::uint32_t> Store::absorb(const Store& piece) {
    const RawVector<std::uint32_t> slots = attributes_.absorb(piece.attributes_);
    RawVector<std::uint32_t> ids(piece.nodes_.size());
    std::size_t first = 0;
    for (const auto [count, height] : piece.nodes_.appended.span()) {
        const RawVector<std::uint32_t>& renamed = height == 0 ? slots : ids;
        std::array<std::uint32_t, 64> links;
        for (std::size_t i = 0; i < count; ++i) links[i] = renamed[piece.nodes_.links[first + i]];
        ids[first] = intern({&piece.nodes_.masks[first], count}, {links.data(), count}, height);
        first += count;
    }
    return ids;
}

std::pair<NodeArrays, Attributes> Store::pack(std::span<std::uint32_t> roots, int top_height) && {
    Attributes attributes = std::exchange(attributes_, AttributeStore()).arrays();
    groups_ = {};

    NodeArrays packed;
    for (const auto [count, height] : nodes_.appended.span())
        packed.packed_below[height + 1] += height <= top_height ? count : 0;
    std::partial_sum(packed.packed_below.begin(), packed.packed_below.end(), packed.packed_below.begin());
    std::uint64_t* masks = packed.masks.grow(packed.packed_below.back());
    std::uint32_t* links = packed.links.grow(packed.packed_below.back());

    // As in a copying collector, a group that has moved leaves its new id behind, in its first link.
    auto* moved_to = const_cast<std::uint32_t*>(nodes_.links.data());
    auto next = packed.packed_below;
    std::size_t first = 0;
    for (const auto [count, height] : nodes_.appended.span()) {
        for (std::size_t id = first; id < first + count && height <= top_height; ++id) {
            const Node node = nodes_[static_cast<std::uint32_t>(id)];
            masks[next[height]] = node.mask;
            links[next[height]++] = height == 0 || node.mask == 0 ? node.link : moved_to[node.link];
        }
        moved_to[first] = next[height] - count;
        first += count;
    }
    for (std::uint32_t& root : roots) root = moved_to[root];
    nodes_ = {};
    reserve_for_edits(packed, attributes);
    return {std::move(packed), std::move(attributes)};
}

void reserve_for_edits(NodeArrays& nodes, Attributes& attributes) {
    const std::size_t spare = (nodes.bytes() + attributes.bytes()) * 5 / 8;  // The last edit goes past half.
    const auto spare_nodes = static_cast<std::size_t>(static_cast<double>(spare) / kNodeBytes);
    nodes.masks.reserve(nodes.size() + spare_nodes);
    nodes.links.reserve(nodes.size() + spare_nodes);
    if (attributes.per_voxel) {
        attributes.table.reserve(attributes.table.size() + spare / sizeof(Attribute));
    } else {
        attributes.indices.reserve(attributes.indices.size() + spare);
    }
}

}  // namespace voxstage
