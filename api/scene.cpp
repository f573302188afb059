#include "voxstage/scene.hpp"

#include "api/internals.hpp"
#include "svo/build/edit/edit.hpp"
#include "svo/io/scene_io.hpp"
#include "svo/render/camera/camera.hpp"
#include "svo/render/settings.hpp"
#include "svo/scene/smooth_normal.hpp"
#include "svo/trace/user_space.hpp"
#include "svo/util/error.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

std::shared_ptr<SceneVersion> stroked(const SceneVersion& version, Stroke stroke, const Shape& shape,
                                      Space space, Attribute attribute, Label label = 0) {
    return version.lineage().edited(version, [&](Store& store, const SceneData& scene) {
        const Brush brush(shape, space == Space::source ? scene.source_from_cells : glm::dmat4(1));
        return with_stroke(store, scene, stroke, brush, attribute, label);
    });
}

}  // namespace

Scene::Scene(std::shared_ptr<SceneVersion> version) : version_(std::move(version)) {}

Scene Scene::load(const std::filesystem::path& source, const LoadOptions& options, Progress* progress) {
    return Scene(SceneVersion::make(load_scene(source.string(), options, or_silent(progress))));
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

Label Scene::label_at(glm::ivec3 cell) const {
    return version_->with_data([&](const SceneData& data) {
        const std::uint32_t slot = data.has_labels ? find_voxel(data.tree.view(), cell) : kNoVoxel;
        return slot == kNoVoxel ? Label{0} : data.attributes.label(slot);
    });
}

bool Scene::has_labels() const {
    return version_->with_data([](const SceneData& data) { return data.has_labels; });
}

std::vector<std::string> Scene::label_names() const {
    return version_->with_data(
        [](const SceneData& data) { return data.blocks ? data.blocks->names : std::vector<std::string>(); });
}

void Scene::smooth_normals(std::span<PreciseHit> hits, Space space) const {
    constexpr std::size_t kGrain = 256;
    const SceneData data = version_->data();
    const UserSpace user(data, space);
    parallel_ranges(hits.size(), kGrain, [&](std::size_t first, std::size_t end) {
        for (PreciseHit& hit : hits.subspan(first, end - first))
            hit.normal = user.normal_from_cells(
                smooth_normal(data.tree.view(), hit.cell, user.normal_to_cells(hit.normal)));
    });
}

glm::dvec3 Scene::lift_off(glm::dvec3 point, glm::dvec3 normal, Space space) const {
    if (normal == glm::dvec3(0)) throw wrong_call("a normal cannot be 0,0,0");
    return version_->with_data(
        [&](const SceneData& data) { return UserSpace(data, space).lift_off(point, normal); });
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

Scene Scene::fill(const Shape& shape, Attribute attribute, Space space, Label label) const {
    return Scene(stroked(*version_, Stroke::fill, shape, space, attribute, label));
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

Camera Scene::camera_from_source(const Camera& camera) const {
    return UserSpace(version_->data(), Space::source).camera_to_cells(camera);
}

Camera Scene::camera_from_pose(const Intrinsics& intrinsics, const glm::dmat4& source_from_camera) const {
    return posed_camera(version_->data(), intrinsics, source_from_camera);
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
