#include "svo/io/minecraft/looks/block_cells.hpp"

#include <algorithm>
#include <map>

#include "svo/tree/cell_box.hpp"

namespace voxstage::minecraft {
namespace {

struct Blend {
    int count = 0;
    Attribute attribute;
};

/// The colour that some cells have from above, or that of their flame.
Blend blend(const BlockCells& cells, const CellBox& box) {
    struct Share {
        int count = 0;
        glm::ivec4 seen{0};  // The sum of the colours on top, and their number.
    };
    std::map<std::uint8_t, Share> shares;  // By material.
    Blend all;
    box.for_each_cell([&](glm::ivec3 cell) {
        const std::optional<Attribute>& own = cells[cell];
        if (!own) return;
        ++all.count;
        Share& share = shares[own->material];
        share.count += Substance(own->material) >= Substance::flame ? 4096 : 1;
        const glm::ivec3 above = cell + glm::ivec3(0, 1, 0);
        if (above.y == box.high.y || !cells[above] || cells[above]->material != own->material)
            share.seen += glm::ivec4(own->r, own->g, own->b, 1);
    });
    if (all.count == 0) return all;
    const auto& [material, most] =
        *std::ranges::max_element(shares, {}, [](const auto& entry) { return entry.second.count; });
    const Rgba mean = most.seen / most.seen.w;
    all.attribute = {mean.r, mean.g, mean.b, material};
    return all;
}

}  // namespace

void BlockCells::flood(int height, Attribute water) {
    for (std::optional<Attribute>& cell : std::span(cells_).first(index({0, height, 0})))
        cell = cell.value_or(water);
}

void BlockCells::cut_above(int height) {
    std::ranges::fill(std::span(cells_).subspan(index({0, height, 0})), std::nullopt);
}

BlockCells BlockCells::reduced(int side) const {
    if (side == side_) return *this;
    const int width = side_ / side;
    const CellBox all{glm::ivec3(0), glm::ivec3(side)};
    std::vector<Blend> blends;
    all.for_each_cell(
        [&](glm::ivec3 cell) { blends.push_back(blend(*this, {cell * width, (cell + 1) * width})); });
    const int least =
        std::clamp(std::ranges::max(blends, {}, &Blend::count).count, 1, width * width * width / 8);
    BlockCells fewer(side);
    auto next = blends.begin();
    all.for_each_cell([&](glm::ivec3 cell) {
        const Blend& own = *next++;
        const bool is_flame = own.count > 0 && Substance(own.attribute.material) >= Substance::flame;
        if (own.count >= least || is_flame) fewer[cell] = own.attribute;
    });
    return fewer;
}

}  // namespace voxstage::minecraft
