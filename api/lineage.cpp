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

SceneVersion::SceneVersion(SceneData data, std::shared_ptr<Lineage> lineage)
    : data_(std::move(data)), voxels_(voxels_in_all_frames(data_)), lineage_(std::move(lineage)) {}

std::shared_ptr<SceneVersion> SceneVersion::make(SceneData data) {
    auto version = std::make_shared<SceneVersion>(std::move(data), std::make_shared<Lineage>());
    version->lineage_->versions_.push_back(version);
    return version;
}

std::shared_ptr<SceneVersion> Lineage::edited(const SceneVersion& parent, const Edit& edit) {
    const std::lock_guard lock(mutex_);
    if (!store_) start_store(parent.data_);
    // Before the edit and not after it, so that a failure loses nothing.
    if (is_due_for_repacking()) repack_all();

    SceneData data = edit(*store_, parent.data_);
    ++edits_since_start_;
    // What is left after a large erasure moves out, so that it does not keep all the rest alive.
    if (2 * voxels_in_all_frames(data) < parent.voxels_ && store_->bytes() > kNegligibleBytes)
        return SceneVersion::make(packed(std::move(data)));
    return add(std::move(data), parent);
}

std::shared_ptr<SceneVersion> Lineage::frame(const SceneVersion& parent, int number) {
    const std::lock_guard lock(mutex_);
    return add(showing_frame(parent.data_, number), parent);
}

std::shared_ptr<SceneVersion> Lineage::add(SceneData data, const SceneVersion& parent) {
    std::erase_if(versions_, [](const auto& version) { return version.expired(); });
    auto version = std::make_shared<SceneVersion>(std::move(data), parent.lineage_);
    versions_.push_back(version);
    return version;
}

Lineage::Census Lineage::census() const {
    Census alive;
    for (const std::weak_ptr<SceneVersion>& version : versions_) {
        if (const auto held = version.lock())
            alive = {alive.versions + 1, std::max(alive.most_voxels, held->voxels_)};
    }
    return alive;
}

void Lineage::start_store(const SceneData& scene) {
    store_.emplace(scene.tree.nodes(), scene.attributes);
    census_at_start_ = census();
    bytes_at_start_ = store_->bytes();
    edits_since_start_ = 0;
}

/// Each repacking takes time for all that is alive, and so waits until the store has grown by half, or most
/// of what it kept has been dropped.
bool Lineage::is_due_for_repacking() const {
    if (store_->bytes() <= kNegligibleBytes) return false;
    // An edit that appends little may have covered much, so enough of those lead to a repacking too.
    constexpr std::uint64_t kLeastBytesPerEdit = 4096;
    const std::uint64_t growth = std::max(store_->bytes() - std::min(store_->bytes(), bytes_at_start_),
                                          edits_since_start_ * kLeastBytesPerEdit);
    if (growth > std::max(bytes_at_start_ / 2, kNegligibleBytes)) return true;
    const Census now = census();
    return 4 * now.versions < census_at_start_.versions || 2 * now.most_voxels < census_at_start_.most_voxels;
}

void Lineage::repack_all() {
    std::vector<std::shared_ptr<SceneVersion>> alive;
    std::vector<SceneData> scenes;
    for (const std::weak_ptr<SceneVersion>& version : versions_) {
        if (auto held = version.lock()) scenes.push_back(alive.emplace_back(std::move(held))->data_);
    }
    repack(*store_, scenes);
    const std::lock_guard lock(moving_);
    for (std::size_t i = 0; i < alive.size(); ++i) {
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
