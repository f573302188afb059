#include "voxstage/scene.hpp"

#include "api/internals.hpp"
#include "svo/build/builder.hpp"
#include "svo/build/edit/edit.hpp"
#include "svo/build/voxelizer.hpp"
#include "svo/io/scene_io.hpp"
#include "svo/render/camera/camera.hpp"
#include "svo/render/settings.hpp"
#include "svo/scene/material.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

Progress& or_silent(Progress* progress) {
    static Progress silent;
    return progress != nullptr ? *progress : silent;
}

std::shared_ptr<SceneVersion> stroked(const SceneVersion& version, Stroke stroke, const Shape& shape,
                                      Space space, Attribute attribute) {
    return version.lineage().edited(version, [&](Store& store, const SceneData& scene) {
        const Brush brush(shape, space == Space::source ? scene.source_from_cells : glm::dmat4(1));
        return with_stroke(store, scene, stroke, brush, attribute);
    });
}

}  // namespace

Scene::Scene(std::shared_ptr<SceneVersion> version) : version_(std::move(version)) {}

Scene Scene::load(const std::filesystem::path& source, const LoadOptions& options, Progress* progress) {
    return Scene(SceneVersion::make(load_scene(source.string(), options, or_silent(progress))));
}

Scene Scene::from_voxels(std::span<const Voxel> voxels, std::span<const Material> materials,
                         Progress* progress) {
    const Material matte;
    if (materials.empty()) materials = {&matte, 1};
    if (const std::string fault = find_fault(materials); !fault.empty()) throw UsageError(fault);
    for (const auto& [cell, attribute] : voxels) {
        if (attribute.material < materials.size()) continue;
        throw wrong_call("the voxel at {},{},{} has material {}, but there are only {}", cell.x, cell.y,
                         cell.z, attribute.material, materials.size());
    }
    SceneData data = build_scene(voxels, or_silent(progress));
    data.materials.assign(materials.begin(), materials.end());
    return Scene(SceneVersion::make(std::move(data)));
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

void Scene::save(const std::filesystem::path& path, Progress* progress) const {
    save_in(Space::cells, path, progress);
}

void Scene::save_in(Space space, const std::filesystem::path& path, Progress* progress) const {
    save_scene(version_->data(), path, or_silent(progress), space);
}

glm::ivec3 Scene::size() const {
    return version_->with_data([](const SceneData& data) { return data.tree.size(); });
}

std::uint64_t Scene::voxel_count() const {
    return version_->with_data([](const SceneData& data) { return data.tree.voxel_count(); });
}

std::uint64_t Scene::memory_bytes() const {
    return version_->with_data([](const SceneData& data) { return data.bytes(); });
}

std::optional<Attribute> Scene::at(glm::ivec3 cell) const {
    return version_->with_data([&](const SceneData& data) {
        const std::uint32_t slot = find_voxel(data.tree.view(), cell);
        return slot == kNoVoxel ? std::nullopt : std::optional(data.attributes.view()[slot]);
    });
}

std::span<const Material> Scene::materials() const {
    return version_->with_data([](const SceneData& data) { return std::span(data.materials); });
}

std::span<const SceneCamera> Scene::cameras() const {
    return version_->with_data([](const SceneData& data) { return std::span(data.cameras); });
}

glm::dmat4 Scene::source_from_cells() const {
    return version_->with_data([](const SceneData& data) { return data.source_from_cells; });
}

Scene Scene::fill(const Shape& shape, Attribute attribute, Space space) const {
    return Scene(stroked(*version_, Stroke::fill, shape, space, attribute));
}

Scene Scene::erase(const Shape& shape, Space space) const {
    return Scene(stroked(*version_, Stroke::erase, shape, space, {}));
}

Scene Scene::paint(const Shape& shape, Attribute attribute, Space space) const {
    return Scene(stroked(*version_, Stroke::paint, shape, space, attribute));
}

Scene Scene::stamp(const Scene& other, glm::ivec3 cell) const {
    return Scene(version_->lineage().edited(*version_, [&](Store& store, const SceneData& scene) {
        return with_stamp(store, scene, other.version_->data(), cell);
    }));
}

int Scene::frame_count() const {
    return version_->with_data(
        [](const SceneData& data) { return static_cast<int>(data.tree.roots().size()); });
}

int Scene::frame_number() const {
    return version_->with_data([](const SceneData& data) { return static_cast<int>(data.tree.shown()); });
}

Scene Scene::frame(int number) const {
    return Scene(version_->lineage().frame(*version_, number));
}

Camera Scene::overview(glm::ivec2 image_size) const {
    check(RenderSettings{.size = image_size});
    return frame_scene(version_->data(), static_cast<double>(image_size.x) / image_size.y);
}

SceneData Internals::data(const Scene& scene) {
    return scene.version_->data();
}

Scene Internals::scene_of(SceneData data) {
    return Scene(SceneVersion::make(std::move(data)));
}

Lineage::Placement Internals::placement(const Scene& scene, const Backend& backend) {
    return scene.version_->lineage().placement(*scene.version_, backend.info());
}

ResidentScene Internals::resident(const Scene& scene, Backend& backend) {
    auto [data, arrays] = placement(scene, backend);
    return {backend, std::move(data), std::move(arrays)};
}

}  // namespace voxstage
