#include "api/lineage.hpp"

#include "svo/scene/repack.hpp"

namespace voxstage {
namespace {

/// Less waste than this is not worth a new store.
constexpr std::uint64_t kNegligibleBytes = 1 << 18;

std::uint64_t voxels_in_all_frames(const SceneData& scene) {
    std::uint64_t voxels = 0;
    for (const Root& root : scene.tree.roots()) voxels += root.voxel_count;
    return voxels;
}

}  // namespace

std::shared_ptr<SceneVersion> SceneVersion::make(SceneData data) {
    auto version = std::make_shared<SceneVersion>(std::move(data), std::make_shared<Lineage>());
    version->lineage_->versions_.push_back(version);
    return version;
}

std::shared_ptr<SceneVersion> Lineage::derive(const SceneVersion& parent, const Derive& derive) {
    const std::lock_guard lock(mutex_);
    if (!store_) start_store(parent.data_);
    std::erase_if(versions_, [](const auto& version) { return version.expired(); });
    // Before the edit and not after it, so that a failure loses nothing.
    if (is_due_for_repacking()) repack_all();

    SceneData data = derive(*store_, parent.data_);
    // What is left after a large erasure moves out, so that it does not keep all the rest alive.
    if (2 * voxels_in_all_frames(data) < start_.voxels && start_.bytes > kNegligibleBytes && !data.is_packed)
        return SceneVersion::make(packed(std::move(data)));
    auto version = std::make_shared<SceneVersion>(std::move(data), parent.lineage_);
    versions_.push_back(version);
    return version;
}

void Lineage::start_store(const SceneData& scene) {
    store_.emplace(scene.tree.nodes(), scene.attributes);
    start_ = {store_->bytes(), voxels_in_all_frames(scene), versions_.size()};
}

/// Each repacking takes time for all that is alive, and so waits until the store has grown by half, or most
/// of the history that it kept has been dropped.
bool Lineage::is_due_for_repacking() const {
    if (store_->bytes() > start_.bytes + std::max(start_.bytes / 2, kNegligibleBytes)) return true;
    return 4 * versions_.size() < start_.versions;
}

void Lineage::repack_all() {
    std::vector<std::shared_ptr<SceneVersion>> alive;
    std::vector<SceneData> scenes;
    for (const std::weak_ptr<SceneVersion>& version : versions_) {
        if (auto held = version.lock()) scenes.push_back(alive.emplace_back(std::move(held))->data_);
    }
    repack(*store_, scenes);
    for (std::size_t i = 0; i < alive.size(); ++i) {
        const std::lock_guard lock(alive[i]->mutex_);
        alive[i]->data_.tree = scenes[i].tree;
        alive[i]->data_.attributes = scenes[i].attributes;
        alive[i]->data_.is_packed = scenes[i].is_packed;
    }
    versions_.assign(alive.begin(), alive.end());
    residents_.clear();
    start_store(scenes.back());
}

Lineage::Placement Lineage::placement(const SceneVersion& version, const BackendInfo& processor) {
    const std::lock_guard lock(mutex_);
    std::weak_ptr<ResidentArrays>& known =
        residents_[processor.where == Where::gpu ? processor.cuda_device : -1];
    std::shared_ptr<ResidentArrays> arrays = known.lock();
    if (arrays == nullptr) known = arrays = std::make_shared<ResidentArrays>();
    return {std::make_shared<const SceneData>(version.data_), std::move(arrays)};
}

}  // namespace voxstage
