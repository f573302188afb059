#include "voxstage/scene.hpp"

#include <map>
#include <mutex>

#include "api/internals.hpp"
#include "svo/build/builder.hpp"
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

}  // namespace

struct Scene::State {
    explicit State(SceneData built) : data(std::make_shared<const SceneData>(std::move(built))) {}

    std::shared_ptr<const SceneData> data;
    std::mutex mutex;
    std::map<int, std::weak_ptr<const ResidentScene>> on_gpus;  // By CUDA device.
};

Scene::Scene(std::shared_ptr<State> state) : state_(std::move(state)) {}

Scene Scene::load(const std::filesystem::path& source, const LoadOptions& options, Progress* progress) {
    return Scene(std::make_shared<State>(load_scene(source.string(), options, or_silent(progress))));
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
    return Scene(std::make_shared<State>(std::move(data)));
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
    return Scene(std::make_shared<State>(voxelize(std::move(own), options, or_silent(progress))));
}

void Scene::save(const std::filesystem::path& path, Progress* progress) const {
    save_in(Space::cells, path, progress);
}

void Scene::save_in(Space space, const std::filesystem::path& path, Progress* progress) const {
    save_scene(*state_->data, path, or_silent(progress), space);
}

glm::ivec3 Scene::size() const {
    return state_->data->tree.size();
}

std::uint64_t Scene::voxel_count() const {
    return state_->data->tree.voxel_count();
}

std::optional<Attribute> Scene::at(glm::ivec3 cell) const {
    const std::uint32_t voxel = find_voxel(state_->data->tree.view(), cell);
    if (voxel == kNoVoxel) return std::nullopt;
    return state_->data->attributes.view()[voxel];
}

std::span<const Material> Scene::materials() const {
    return state_->data->materials;
}

std::span<const SceneCamera> Scene::cameras() const {
    return state_->data->cameras;
}

glm::dmat4 Scene::source_from_cells() const {
    return state_->data->source_from_cells;
}

Camera Scene::overview(glm::ivec2 image_size) const {
    check(RenderSettings{.size = image_size});
    return frame_scene(*state_->data, static_cast<double>(image_size.x) / image_size.y);
}

const SceneData& Internals::data(const Scene& scene) {
    return *scene.state_->data;
}

Scene Internals::unshared(const Scene& scene) {
    return Scene(std::make_shared<Scene::State>(SceneData(data(scene))));
}

std::shared_ptr<const ResidentScene> Internals::resident(const Scene& scene, Backend& backend) {
    Scene::State& state = *scene.state_;
    const BackendInfo place = backend.info();
    if (place.where == Where::cpu) return std::make_shared<const ResidentScene>(backend, state.data);
    const std::lock_guard lock(state.mutex);
    std::weak_ptr<const ResidentScene>& shared = state.on_gpus[place.cuda_device];
    std::shared_ptr<const ResidentScene> copy = shared.lock();
    if (copy == nullptr) shared = copy = std::make_shared<const ResidentScene>(backend, state.data);
    return copy;
}

}  // namespace voxstage
