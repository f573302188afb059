#include <optional>

#include "svo/build/builder.hpp"
#include "svo/build/interior.hpp"
#include "svo/build/region_bins.hpp"
#include "svo/build/voxelizer.hpp"

namespace voxstage {
namespace {

/// Colours the cells of one triangle.
class Painter {
public:
    Painter(const Mesh& mesh, const Triangle& triangle) : surface_(mesh.surfaces[triangle.surface]) {
        const bool textured = surface_.texture || surface_.opacity;
        for (int i = 0; i < 3; ++i) {
            const std::uint32_t vertex = triangle.vertices[i];
            colours_[i] =
                mesh.colours.empty() ? surface_.colour : tinted(surface_.colour, mesh.colours[vertex]);
            if (textured) uvs_[i] = mesh.uvs[vertex];
        }
        uniform_ = !textured && colours_[0] == colours_[1] && colours_[0] == colours_[2];
        if (!uniform_) prepare_interpolation(corners_of(mesh, triangle));
    }

    /// Whether at() is the same everywhere.
    bool uniform() const { return uniform_; }

    /// Whether `point` lies over the triangle rather than beside it.
    bool covers(glm::dvec3 point) const {
        const glm::dvec3 weights = barycentric(point);
        return std::min({weights.x, weights.y, weights.z}) >= 0;
    }

    /// The look of the triangle near `point`; nothing where it is cut out.
    std::optional<Attribute> at(glm::dvec3 point) const {
        glm::vec3 weights = glm::max(barycentric(point), 0.0);
        weights /= weights.x + weights.y + weights.z;

        glm::vec4 colour = weights.x * colours_[0] + weights.y * colours_[1] + weights.z * colours_[2];
        const glm::vec2 uv = weights.x * uvs_[0] + weights.y * uvs_[1] + weights.z * uvs_[2];
        if (surface_.texture)
            colour = tinted(colour, surface_.texture->sample(uv, texture_level_, surface_.wrap));
        if (surface_.opacity)
            colour.a = tinted(colour, surface_.opacity->sample(uv, opacity_level_, surface_.wrap)).a;
        if (colour.a < surface_.alpha_cutoff) return std::nullopt;
        const Rgba bytes(colour + 0.5F);
        return Attribute{.r = bytes.r, .g = bytes.g, .b = bytes.b, .material = surface_.material};
    }

private:
    static glm::vec4 tinted(glm::vec4 colour, Rgba tint) { return colour * glm::vec4(tint) / 255.0F; }

    glm::dvec3 barycentric(glm::dvec3 point) const {
        const double second = glm::dot(point - origin_, towards_second_);
        const double third = glm::dot(point - origin_, towards_third_);
        return {1 - second - third, second, third};
    }

    void prepare_interpolation(const Corners& corners) {
        const auto& [a, b, c] = corners;
        const glm::dvec3 normal = glm::cross(b - a, c - a);
        const double squared = glm::dot(normal, normal);
        if (squared < 1e-20) return;  // A triangle without area uses its first vertex.
        origin_ = a;
        towards_second_ = glm::cross(c - a, normal) / squared;
        towards_third_ = glm::cross(normal, b - a) / squared;

        const glm::dvec2 u = uvs_[1] - uvs_[0];
        const glm::dvec2 v = uvs_[2] - uvs_[0];
        // A cell wider than the triangle must not blend in the other islands of an atlas.
        const double uv_area = std::abs(u.x * v.y - u.y * v.x) / std::max(std::sqrt(squared), 1.0);
        if (surface_.texture) texture_level_ = surface_.texture->level_for(uv_area);
        if (surface_.opacity) opacity_level_ = surface_.opacity->level_for(uv_area);
    }

    const MeshSurface& surface_;
    std::array<glm::vec4, 3> colours_{};
    std::array<glm::vec2, 3> uvs_{};
    glm::dvec3 origin_{0};
    glm::dvec3 towards_second_{0};  // The gradients of two barycentric coordinates.
    glm::dvec3 towards_third_{0};
    int texture_level_ = 0;
    int opacity_level_ = 0;
    bool uniform_ = true;
};

void draw_triangle(const Mesh& mesh, const Triangle& triangle, glm::ivec3 size, Region& region) {
    const Corners corners = corners_of(mesh, triangle);
    const Painter painter(mesh, triangle);
    if (!painter.uniform()) {
        for_each_touched_cell(corners, size, region.low(), region.high(), [&](glm::ivec3 cell) {
            const glm::dvec3 centre = glm::dvec3(cell) + 0.5;
            if (region.has(cell) && !painter.covers(centre)) return;  // Or every edge would show as a seam.
            if (const auto attribute = painter.at(centre)) region.set(cell, *attribute);
        });
    } else if (const auto attribute = painter.at(corners[0])) {
        for_each_touched_cell(corners, size, region.low(), region.high(),
                              [&region, same = *attribute](glm::ivec3 cell) { region.set(cell, same); });
    }
}

/// Finds the regions that each triangle touches, by voxelizing with cells as large as regions.
RegionBins bin_triangles(const Mesh& mesh, glm::ivec3 size, Progress& progress) {
    const glm::ivec3 regions = (size + (kRegionSide - 1)) / kRegionSide;
    RegionBins bins;
    for (std::uint32_t index = 0; index < mesh.triangles.size(); ++index) {
        if (index % 4096 == 0)
            progress.report("sorting triangles", index / static_cast<double>(mesh.triangles.size()));
        Corners corners = corners_of(mesh, mesh.triangles[index]);
        for (glm::dvec3& corner : corners) corner /= kRegionSide;
        for_each_touched_cell(corners, regions, glm::ivec3(0), regions,
                              [&](glm::ivec3 region) { bins.add(region, index); });
    }
    return bins;
}

}  // namespace

SceneData voxelize_triangles(const Mesh& mesh, glm::ivec3 size, bool solid, Progress& progress) {
    constexpr std::uint32_t kNoTriangle = UINT32_MAX;
    RegionBins bins = bin_triangles(mesh, size, progress);
    std::optional<Interior> interior;
    if (solid) {
        interior.emplace(mesh, size, progress);
        for (const glm::ivec3 region : interior->regions()) bins.add(region, kNoTriangle);
    }
    const Triangle& first = mesh.triangles.front();
    const Attribute filling = Painter(mesh, first).at(corners_of(mesh, first)[0]).value_or(Attribute{});

    const auto fill = [&](std::size_t index, Region& region) {
        bins.for_each_item(index, [&](std::uint32_t triangle) {
            if (triangle != kNoTriangle) draw_triangle(mesh, mesh.triangles[triangle], size, region);
        });
        if (interior) interior->draw(filling, region);
    };
    return build_scene(bins.sort(), fill, progress);
}

}  // namespace voxstage
