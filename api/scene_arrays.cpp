// Scenes from a user's arrays, which the CPU or the GPU builds.

#include <glm/matrix.hpp>

#include "api/backends.hpp"
#include "api/internals.hpp"
#include "gpu/build/device_build.hpp"
#include "gpu/gpu_backend.hpp"
#include "svo/build/builder.hpp"
#include "svo/build/point_cloud.hpp"
#include "svo/build/voxelizer.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/volume/dense_array.hpp"
#include "svo/scene/material.hpp"
#include "voxstage/gpu_builder.hpp"

namespace voxstage {
namespace {

void require_cells_of(glm::ivec3 size, std::size_t count) {
    if (std::min({size.x, size.y, size.z}) < 0 ||
        CellBox{glm::ivec3(0), size}.volume() != static_cast<double>(count))
        throw wrong_call("an array of {}x{}x{} cannot have {} cells", size.x, size.y, size.z, count);
}

std::vector<Material> checked(std::span<const Material> materials) {
    if (materials.empty()) return {Material{}};
    if (const std::string fault = find_fault(materials); !fault.empty()) throw UsageError(fault);
    return {materials.begin(), materials.end()};
}

Scene with_materials(SceneData data, std::vector<Material> materials) {
    data.materials = std::move(materials);
    return Internals::scene_of(std::move(data));
}

void require_valid(const PointCloud& points) {
    if (!points.positions.empty() && !points.float_positions.empty())
        throw wrong_call("points cannot have both positions and float_positions");
    for (const std::size_t given : {points.colours.size(), points.labels.size()}) {
        if (given != 0 && given != points.size())
            throw wrong_call("{} points cannot have {} colours or labels", points.size(), given);
    }
}

void require_valid(const Volume& volume) {
    require_cells_of(volume.size, volume.cells.size());
    const glm::dmat4& affine = volume.affine;
    if (!std::isnormal(glm::determinant(affine)) || !(glm::length(affine[3]) < 1e100) ||
        glm::transpose(affine)[3] != glm::dvec4(0, 0, 0, 1))
        throw wrong_call("an affine must be finite, have an inverse, and end in the row 0, 0, 0, 1");
}

Scene with_affine(SceneData data, const glm::dmat4& affine) {
    data.source_from_cells[3] -= glm::dvec4(0.5, 0.5, 0.5, 0);
    data.source_from_cells = affine * data.source_from_cells;
    return Internals::scene_of(std::move(data));
}

/// By label, for what has no colour of its own.
std::span<const Attribute> label_colours() {
    static const auto colours = [] {
        std::vector<Attribute> all(std::size_t{std::numeric_limits<Label>::max()} + 1);
        for (std::size_t label = 1; label < all.size(); ++label) all[label] = label_colour(label);
        return all;
    }();
    return colours;
}

template <class T>
void require_buildable(std::span<const T> array, int device, std::string_view what) {
    if (array.size() > kMostBuildItems)
        throw failure("{} {} are past the GPU's limit of {}; build from host memory", array.size(), what,
                      kMostBuildItems);
    if (!array.empty()) require_on_gpu({Where::gpu, {}, {}, device}, array.data(), alignof(T), what);
}

}  // namespace

Scene Scene::from_voxels(std::span<const Voxel> voxels, std::span<const Material> materials,
                         Progress* progress) {
    std::vector<Material> own = checked(materials);
    for (const Voxel& voxel : voxels) {
        if (voxel.attribute.material >= own.size()) refuse_material(voxel, own.size());
    }
    return with_materials(build_scene(voxels, or_silent(progress)), std::move(own));
}

Scene Scene::from_triangles(TriangleMesh mesh, const LoadOptions& options, Progress* progress) {
    if (!mesh.colours.empty() && mesh.colours.size() != mesh.positions.size()) {
        throw wrong_call("a mesh of {} positions cannot have {} colours", mesh.positions.size(),
                         mesh.colours.size());
    }
    Mesh own;
    own.positions = std::move(mesh.positions);
    for (const glm::uvec3 corners : mesh.triangles)
        own.triangles.push_back({{corners.x, corners.y, corners.z}});
    for (const Rgba8 colour : mesh.colours) own.colours.emplace_back(colour.r, colour.g, colour.b, colour.a);
    if (!own.colours.empty()) own.surfaces.front().colour = glm::vec4(255);  // White, as it multiplies them.
    return Scene(SceneVersion::make(voxelize(std::move(own), options, or_silent(progress))));
}

Scene Scene::from_points(const PointCloud& points, const LoadOptions& options, Progress* progress) {
    require_valid(points);
    const auto read = [&, plain = label_colours()](const TakePoint& take) {
        for (std::size_t i = 0; i < points.size(); ++i) {
            CloudPoint point{.position = points.positions.empty() ? glm::dvec3(points.float_positions[i])
                                                                  : points.positions[i],
                             .label = points.labels.empty() ? Label{0} : points.labels[i]};
            const auto rgb = [](auto colour) { return decltype(point.colour)(colour.r, colour.g, colour.b); };
            point.colour = points.colours.empty() ? rgb(plain[point.label]) : rgb(points.colours[i]);
            take(point);
        }
    };
    return Internals::scene_of(voxelize_cloud(read, options, or_silent(progress)));
}

Scene Scene::from_array(const Volume& volume, Progress* progress) {
    require_valid(volume);
    return with_affine(import_array(volume.cells, volume.size, volume.has_labels, or_silent(progress)),
                       volume.affine);
}

void Scene::to_array(std::span<Label> cells) const {
    require_cells_of(size(), cells.size());
    read_array(version_->data(), {glm::ivec3(0), size()}, cells);
}

GpuBuilder::GpuBuilder(CudaStream stream, int device) : stream_(stream), device_(device) {
    require_gpu(device);
}

Scene GpuBuilder::from_voxels(std::span<const Voxel> voxels, std::span<const Material> materials) const {
    if (voxels.empty()) return Scene::from_voxels({}, materials);
    std::vector<Material> own = checked(materials);
    require_buildable(voxels, device_, "voxels");
    SceneData data = build_on_gpu({stream_, device_}, voxels, own.size());
    return with_materials(std::move(data), std::move(own));
}

Scene GpuBuilder::from_points(const PointCloud& points, const LoadOptions& options,
                              Progress* progress) const {
    require_valid(points);
    if (points.size() == 0) return Scene::from_points({}, options, progress);
    require_buildable(points.positions, device_, "points");
    require_buildable(points.float_positions, device_, "points");
    require_buildable(points.colours, device_, "colours");
    require_buildable(points.labels, device_, "labels");
    return Internals::scene_of(
        build_on_gpu({stream_, device_}, points, label_colours(), options, or_silent(progress)));
}

Scene GpuBuilder::from_array(const Volume& volume) const {
    require_valid(volume);
    if (volume.cells.empty()) return Scene::from_array(volume);
    require_buildable(volume.cells, device_, "cells");
    return with_affine(build_on_gpu({stream_, device_}, volume, label_colours()), volume.affine);
}

}  // namespace voxstage
