#include "svo/io/core/import.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "svo/util/error.hpp"

namespace voxstage {
namespace {

/// Extends the scene's transform from Z-up cells, whose zero is at `origin`, to the file's.
void add_source_axes(SceneData& scene, UpAxis up, glm::ivec3 origin) {
    scene.source_from_cells[3] += glm::dvec4(origin, 0);
    scene.source_from_cells = source_axes(up) * scene.source_from_cells;
}

}  // namespace

Attribute label_colour(std::uint64_t label) {
    static const auto colours = [] {
        std::array<Attribute, 255> all;  // Few enough for a palette.
        for (std::size_t number = 1; number < all.size(); ++number) {
            const double hue = static_cast<double>(number) * std::numbers::phi;
            const auto channel = [&](double phase) {
                return static_cast<std::uint8_t>(145 + 90 * std::cos(2 * std::numbers::pi * (hue + phase)));
            };
            all[number] = {.r = channel(0), .g = channel(1.0 / 3), .b = channel(2.0 / 3)};
        }
        return all;
    }();
    return colours[(label - 1) % colours.size()];
}

std::uint8_t intern_material(std::vector<Material>& materials, const Material& material) {
    const auto index = std::find(materials.begin(), materials.end(), material) - materials.begin();
    if (index == std::ssize(materials)) materials.push_back(material);
    return static_cast<std::uint8_t>(index);
}

bool give_material(SceneData& scene, Attribute colour, const Material& material) {
    const auto is_chosen = [&](Attribute own) {
        return own.r == colour.r && own.g == colour.g && own.b == colour.b;
    };
    const std::span<const Attribute> old = scene.attributes.table.span();
    if (std::ranges::none_of(old, is_chosen)) return false;
    colour.material = intern_material(scene.materials, material);
    if (scene.materials.size() > 256) throw failure("--material: the scene has no room for another");
    SharedArray<Attribute> table;
    std::ranges::replace_copy_if(old, table.grow(old.size()), is_chosen, colour);
    scene.attributes.table = table;
    return true;
}

glm::ivec3 checked_size(glm::dvec3 size) {
    for (int axis = 0; axis < 3; ++axis) {
        if (size[axis] >= 0 && size[axis] <= kMaxSide && size[axis] == std::floor(size[axis])) continue;
        throw failure("{}x{}x{} cells is outside the limit of 0 to {} per axis", size.x, size.y, size.z,
                      kMaxSide);
    }
    return size;
}

glm::ivec3 checked_position(glm::dvec3 position) {
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(position[axis]) <= kMaxCoordinate) continue;
        throw failure("the coordinate {} is past the limit of {}", position[axis], kMaxCoordinate);
    }
    return position;
}

CellBox FileAxes::to_scene(const CellBox& box) const {
    if (up == UpAxis::z) return box + -origin;
    return CellBox{{box.low.x, -box.high.z, box.low.y}, {box.high.x, -box.low.z, box.high.y}} + -origin;
}

CellBox FileAxes::to_file(const CellBox& box) const {
    const auto [low, high] = box + origin;
    if (up == UpAxis::z) return {low, high};
    return {{low.x, low.z, -high.y}, {high.x, high.z, -low.y}};
}

void Canvas::fill(const CellBox& box, Attribute attribute) {
    const CellBox cells = axes_.to_scene(box);
    region_.set_box(cells.low, cells.high, attribute);
}

SceneData import_frames(std::vector<PartFrames> frames, const PartShapes& shapes, const LoadOptions& options,
                        Progress& progress) {
    FileAxes axes{options.up.value_or(UpAxis::z)};
    CellBox bounds;
    for (PartFrames& run : frames) {
        std::erase_if(run.parts, [](const FilePart& part) { return part.box.empty(); });
        for (const FilePart& part : run.parts) bounds = bounds | axes.to_scene(part.box);
    }
    const glm::ivec3 size = bounds.empty() ? glm::ivec3(0) : checked_size(bounds.size());
    if (!bounds.empty()) axes.origin = bounds.low;

    const auto in_file = [&](FilePart part) {
        part.box = axes.to_file(part.box);
        return part;
    };
    const Layout::Survey survey = [&](const FilePart& part, const CellBox& region) {
        PartSurvey found = shapes.survey(in_file(part), axes.to_file(region));
        found.part.box = axes.to_scene(found.part.box);
        return found;
    };
    Layout layout(size, shapes.survey ? 0 : frames.front().parts.size(), shapes.survey ? survey : nullptr);
    for (PartFrames& run : frames) {
        for (FilePart& part : run.parts) part.box = axes.to_scene(part.box);
        layout.add_frames(std::move(run.parts), run.count);
    }
    const auto draw = [&](const FilePart& part, Region& region) {
        Canvas canvas(region, axes);
        shapes.draw(in_file(part), canvas);
    };
    SceneData scene = realigned(layout.build(draw, progress), progress);
    if (!bounds.empty()) add_source_axes(scene, axes.up, axes.origin);
    return scene;
}

SceneData import_parts(std::vector<FilePart> parts, const DrawPart& draw, const LoadOptions& options,
                       Progress& progress) {
    std::vector<PartFrames> still(1);
    still[0].parts = std::move(parts);
    return import_frames(std::move(still), {draw}, options, progress);
}

SceneData import_parts(std::span<const CellBox> boxes, const std::function<void(std::size_t, Canvas&)>& draw,
                       const LoadOptions& options, Progress& progress) {
    std::vector<FilePart> parts(boxes.size());
    for (std::uint32_t i = 0; i < boxes.size(); ++i) parts[i] = {boxes[i], i};
    const auto draw_shape = [&](const FilePart& part, Canvas& canvas) { draw(part.shape, canvas); };
    return import_parts(std::move(parts), draw_shape, options, progress);
}

SceneData import_voxels(std::vector<Voxel> voxels, const LoadOptions& options, Progress& progress) {
    const UpAxis up = options.up.value_or(UpAxis::z);
    for (Voxel& voxel : voxels) voxel.cell = z_up_cell(voxel.cell, up);
    SceneData scene = build_scene(voxels, progress);
    add_source_axes(scene, up, glm::ivec3(0));
    return scene;
}

}  // namespace voxstage
