#include "svo/io/minecraft/block_grid.hpp"

#include <algorithm>

#include "svo/util/memory.hpp"

namespace voxstage::minecraft {
namespace {

bool is_air(std::span<const StateNumber> blocks) {
    return std::ranges::all_of(blocks, [](StateNumber state) { return state == 0; });
}

}  // namespace

CellBox chosen_blocks(const LoadOptions& options) {
    CellBox box{glm::ivec3(-2 * kMaxCoordinate), glm::ivec3(2 * kMaxCoordinate)};
    const auto limit = [&](int axis, int one_end, int other_end) {
        box.low[axis] = std::clamp(std::min(one_end, other_end), -kMaxCoordinate, kMaxCoordinate);
        box.high[axis] = std::clamp(std::max(one_end, other_end), -kMaxCoordinate, kMaxCoordinate) + 1;
    };
    if (const auto& area = options.area) {
        limit(0, (*area)[0], (*area)[2]);
        limit(2, (*area)[1], (*area)[3]);
    }
    if (const auto& heights = options.heights) limit(1, (*heights)[0], (*heights)[1]);
    return box;
}

const Section* BlockGrid::section_at(glm::ivec3 block) const {
    const auto found = sections_.find(block >> 4);
    return found != sections_.end() ? &found->second : nullptr;
}

StateNumber BlockGrid::at(glm::ivec3 block) const {
    const Section* section = section_at(block);
    return section != nullptr ? section->blocks[Section::index(block)] : 0;
}

Section& BlockGrid::section_for(glm::ivec3 place) {
    constexpr std::size_t kBetweenChecks = 4096;
    const auto [found, is_new] = sections_.try_emplace(place);
    if (is_new && sections_.size() % kBetweenChecks == 0)
        require_memory(2.0 * kBetweenChecks * sizeof(Section), "reading more blocks");
    return found->second;
}

void BlockGrid::put_row(glm::ivec3 first, std::span<const StateNumber> row) {
    const CellBox kept = bounds_ & CellBox{first, first + glm::ivec3(row.size(), 1, 1)};
    for (glm::ivec3 block = kept.low; !kept.empty() && block.x < kept.high.x; block.x = (block.x | 15) + 1) {
        const auto part = row.subspan(block.x - first.x, std::min((block.x | 15) + 1, kept.high.x) - block.x);
        if (is_air(part)) continue;
        StateNumber* to = &section_for(block >> 4).blocks[Section::index(block)];
        for (std::size_t i = 0; i < part.size(); ++i) to[i] = part[i] != 0 ? part[i] : to[i];
    }
}

void BlockGrid::put_section(glm::ivec3 place, Section section) {
    const CellBox box{place * kSectionSide, (place + 1) * kSectionSide};
    for (int i = 0; i < kSectionBlocks && (box & bounds_) != box; ++i) {
        const glm::ivec3 block = box.low + Section::offset(i);
        if ((CellBox{block, block + 1} & bounds_).empty()) section.blocks[i] = 0;
    }
    if (!is_air(section.blocks)) section_for(place) = section;
}

}  // namespace voxstage::minecraft
