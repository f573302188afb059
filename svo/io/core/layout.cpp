#include "svo/io/core/layout.hpp"

#include <algorithm>

#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

static_assert(sizeof(FilePart) == 32, "a recipe is hashed as bytes, so it has no padding");

CellBox cube_of_height(int height) {
    return {glm::ivec3(0), glm::ivec3(width_at(height))};
}

/// The bits of the children that `box` reaches, in a cube of that height at the origin.
std::uint64_t children_reached(const CellBox& box, int height) {
    const CellBox inside = box & cube_of_height(height);
    const int width = width_at(height - 1);
    std::uint64_t bits = 0;
    CellBox{inside.low / width, (inside.high + (width - 1)) / width}.for_each_cell(
        [&](glm::ivec3 child) { bits |= std::uint64_t{1} << child_bit(child, 0); });
    return bits;
}

FilePart moved_by(FilePart part, glm::ivec3 step) {
    part.box = part.box + step;
    return part;
}

}  // namespace

Layout::Layout(glm::ivec3 size, std::size_t stored_parts, Survey survey)
    : height_(std::max(height_for_size(size), kRegionHeight)),
      survey_(std::move(survey)),
      stored_parts_(stored_parts) {}

void Layout::add_frames(std::vector<FilePart> parts, std::size_t count) {
    frames_.insert(frames_.end(), count, add_cube(std::move(parts), glm::ivec3(0), height_));
}

std::uint32_t Layout::add_cube(Recipe recipe, glm::ivec3 low, int height) {
    count_sorting(recipe.size(), 0);
    const double voxels = simplify(recipe, low, height);
    if (recipe.empty()) return kEmpty;
    auto& places = places_[height];
    const auto [entry, is_new] = places.try_emplace(std::move(recipe), places.size());
    const auto& [kept, place] = *entry;
    if (!is_new) return place;

    constexpr std::size_t kBytesPerCube = 128;
    count_sorting(0, kBytesPerCube + kept.capacity() * sizeof(FilePart));
    if (height == kRegionHeight) {
        count_drawing(kept, voxels);
        regions_.push_back(low >> kRegionShift);
        region_recipes_.push_back(&kept);
    } else {
        children_[height].push_back(add_children(kept, low, height));
    }
    return place;
}

/// Drops what does not bear on the cube, so that more recipes are equal. Returns the voxels of the shapes
/// left.
double Layout::simplify(Recipe& recipe, glm::ivec3 low, int height) const {
    const CellBox cube = cube_of_height(height);
    double voxels = 0;
    auto end = recipe.begin();
    for (FilePart part : recipe) {
        if (height == kRegionHeight && survey_ && !part.is_solid()) {
            const PartSurvey found = survey_(moved_by(part, low), cube + low);
            part = moved_by(found.part, -low);
            voxels += part.is_solid() ? 0 : found.voxels;
        }
        if (part.is_solid()) part.box = part.box & cube;
        if (part.is_solid() && part.box == cube) {
            end = recipe.begin();
            voxels = 0;
        }
        if (!part.box.empty()) *end++ = part;
    }
    recipe.erase(end, recipe.end());
    return voxels;
}

Layout::ChildList Layout::add_children(const Recipe& recipe, glm::ivec3 low, int height) {
    std::vector<std::uint64_t> reached(recipe.size());
    std::uint64_t any = 0;
    for (std::size_t i = 0; i < recipe.size(); ++i) {
        reached[i] = children_reached(recipe[i].box, height);
        any |= reached[i];
    }
    ChildList children;
    for (; any != 0; any &= any - 1) {
        const std::uint32_t bit = lowest_bit(any);
        const glm::ivec3 corner = child_offset(bit) * width_at(height - 1);
        Recipe inner;
        for (std::size_t i = 0; i < recipe.size(); ++i) {
            if (has_child(reached[i], bit)) inner.push_back(moved_by(recipe[i], -corner));
        }
        const std::uint32_t place = add_cube(std::move(inner), low + corner, height - 1);
        if (place != kEmpty) children.emplace_back(bit, place);
    }
    count_sorting(0, children.capacity() * sizeof(children[0]));
    return children;
}

void Layout::count_sorting(std::size_t steps, std::size_t bytes) {
    constexpr std::size_t kMaxSteps = 1 << 24;
    constexpr std::size_t kMaxBytes = 1 << 29;
    constexpr std::size_t kStepsPerStoredPart = 32;
    constexpr std::size_t kBytesPerStoredPart = 2048;
    steps_ += steps;
    bytes_ += bytes;
    if (steps_ > kMaxSteps + kStepsPerStoredPart * stored_parts_ ||
        bytes_ > kMaxBytes + kBytesPerStoredPart * stored_parts_) {
        throw failure("the file places its parts in too many different ways: sorting them is past the limit");
    }
}

void Layout::count_drawing(const Recipe& recipe, double voxels) {
    constexpr double kMaxVoxels = 1LL << 34;
    constexpr double kAlwaysQuick = 1 << 28;
    constexpr double kMaxLayers = 64;
    constexpr double kPlainCellsPerVoxel = 16;  // A region of one colour is filled by whole blocks.
    const bool is_plain = std::ranges::all_of(
        recipe, [&](const FilePart& part) { return part.is_solid() && part.colour == recipe[0].colour; });
    for (const FilePart& part : recipe) {
        if (part.is_solid()) voxels += part.box.volume() / (is_plain ? kPlainCellsPerVoxel : 1);
    }
    voxels_ += voxels;
    const double cells = static_cast<double>(regions_.size() + 1) * cube_of_height(kRegionHeight).volume();
    if (voxels_ > kAlwaysQuick && voxels_ > kMaxLayers * cells)
        throw failure("the file piles {:.0f} voxels into {:.0f} cells", voxels_, cells);
    if (voxels_ > kMaxVoxels)
        throw failure("the file is past the limit of {:.0f} voxels that must be drawn one by one",
                      kMaxVoxels);
}

SceneData Layout::build(const Draw& draw, Progress& progress) const {
    // How well the regions share is known only once they are drawn, so memory is checked as the scene grows.
    constexpr std::size_t kRegionsPerCheck = 256;
    constexpr double kBytesPerCheck = 128e6;
    SceneBuilder builder(progress);
    std::vector<Node> nodes = builder.draw(regions_, [&](std::size_t index, Region& region) {
        if ((index + 1) % kRegionsPerCheck == 0) require_memory(kBytesPerCheck, "the rest of the scene");
        for (const FilePart& relative : *region_recipes_[index]) {
            const FilePart part = moved_by(relative, region.low());
            if (part.is_solid()) {
                region.set_box(part.box.low, part.box.high, part.colour);
            } else {
                draw(part, region);
            }
        }
    });
    for (int height = kRegionHeight + 1; height <= height_; ++height) {
        std::vector<Node> parents;
        for (const ChildList& list : children_[height]) {
            Children children;
            for (const auto& [bit, place] : list) children.add(bit, nodes[place]);
            parents.push_back(builder.store().parent(children, height));
        }
        nodes = std::move(parents);
    }
    for (const std::uint32_t place : frames_)
        builder.add_frame(place == kEmpty ? Node{} : nodes[place], height_);
    if (const auto bytes = static_cast<double>(builder.store().nodes().bytes()); bytes > kBytesPerCheck)
        require_memory(bytes, "finishing the scene");
    return std::move(builder).finish();
}

}  // namespace voxstage
