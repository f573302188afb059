#pragma once

#include <array>
#include <span>

#include "svo/scene/scene_data.hpp"

namespace voxstage {

/// Collects attributes voxel by voxel, and holds them at all times in the smallest form that fits so far.
class AttributePacker {
public:
    AttributePacker() { packed_.table.clear(); }

    void append(Attribute attribute, std::size_t repeats = 1) {
        if (form_ == Form::per_voxel && repeats == 1) {
            packed_.table.push_back(attribute);
        } else if (form_ == Form::palette && repeats == 1 && attribute == packed_.table[last_index_]) {
            packed_.indices.push_back(last_index_);
        } else {
            append_slowly(attribute, repeats);
        }
        count_ += repeats;
    }

    /// Gives up the attributes, with no spare capacity. Without any, the table is empty.
    Attributes finish();

private:
    enum class Form : std::uint8_t { one, palette, per_voxel };

    void append_slowly(Attribute attribute, std::size_t repeats);

    /// The attribute's place in the table, to which it is added if new; 256 if there is no room.
    std::size_t find_or_add(Attribute attribute);

    Attributes packed_;
    Form form_ = Form::one;
    std::uint8_t last_index_ = 0;
    std::size_t count_ = 0;
    /// An open-addressed hash table of places in the table, plus one.
    std::array<std::uint16_t, 1024> slots_{};
};

/// Attributes that a packer finished, and how many voxels they are for.
struct AttributeRun {
    Attributes attributes;
    std::size_t count = 0;
};

/// Joins runs into the smallest form that fits them all, and empties them.
Attributes join_attributes(std::span<AttributeRun> runs);

}  // namespace voxstage
