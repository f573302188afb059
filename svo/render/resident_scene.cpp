#include "svo/render/resident_scene.hpp"

#include "svo/scene/prefilter.hpp"
#include "svo/trace/host_view.hpp"

namespace voxstage {

Memory ResidentArrays::Mirror::update(Backend& backend, std::span<const std::byte> host) {
    if (host.size() > capacity_) {
        // Most scenes are never edited, so there is spare room only once the array has grown.
        constexpr std::size_t kLeastSpare = 1 << 20;
        const std::size_t capacity = host.size() + (size_ == 0 ? 0 : std::max(host.size() / 2, kLeastSpare));
        const Memory larger = backend.allocate(capacity);
        if (size_ > 0) backend.copy(larger.get(), memory_.get(), size_);
        memory_ = larger;
        capacity_ = capacity;
    }
    if (host.size() > size_) {
        backend.upload(static_cast<std::byte*>(memory_.get()) + size_, host.subspan(size_));
        size_ = host.size();
    }
    return memory_;
}

template <class T>
const T* ResidentScene::place(Backend& backend, ResidentArrays::Mirror& mirror, const SharedArray<T>& array) {
    if (array.empty()) return nullptr;
    if (backend.info().where == Where::gpu)
        return static_cast<const T*>(
            kept_.emplace_back(mirror.update(backend, std::as_bytes(array.span()))).get());
    kept_.push_back(std::make_shared<SharedArray<T>>(array));
    return array.data();
}

template <class T>
const T* ResidentScene::place(Backend& backend, ResidentArrays::Latest<T>& latest,
                              std::shared_ptr<const std::vector<T>> table) {
    if (table->empty()) return nullptr;
    if (table != latest.host) latest = {table, backend.share(std::as_bytes(std::span(*table)))};
    kept_.push_back(std::move(table));
    return static_cast<const T*>(kept_.emplace_back(latest.memory).get());
}

ResidentScene::ResidentScene(Backend& backend, std::shared_ptr<const SceneData> scene,
                             std::shared_ptr<ResidentArrays> arrays)
    : scene_(std::move(scene)), arrays_(std::move(arrays)), view_(host_view(*scene_)) {
    ResidentArrays& shared = *arrays_;
    const Attributes& attributes = scene_->attributes;
    const std::lock_guard lock(shared.mutex_);
    view_.tree.masks = place(backend, shared.masks_, scene_->tree.nodes().masks);
    view_.tree.links = place(backend, shared.links_, scene_->tree.nodes().links);
    view_.attributes.table =
        place(backend, attributes.per_voxel ? shared.per_voxel_ : shared.palette_, attributes.table);
    if (attributes.needs_indices())
        view_.attributes.indices = place(backend, shared.indices_, attributes.indices);
    labels_ = place(backend, attributes.per_voxel ? shared.slot_labels_ : shared.palette_labels_,
                    attributes.labels);

    std::shared_ptr<const std::vector<Material>> materials = shared.materials_.host;
    if (materials == nullptr || *materials != scene_->materials)
        materials = std::make_shared<const std::vector<Material>>(scene_->materials);
    materials_ = place(backend, shared.materials_, std::move(materials));
}

const Attribute* ResidentScene::blended(Backend& backend) {
    if (blended_) return *blended_;
    const std::lock_guard lock(arrays_->mutex_);
    prefilter(*scene_, arrays_->host_blended_);
    return blended_.emplace(place(backend, arrays_->blended_, arrays_->host_blended_.values()));
}

const std::uint8_t* ResidentScene::bodies(Backend& backend) {
    if (bodies_) return *bodies_;
    const std::lock_guard lock(arrays_->mutex_);
    find_bodies(*scene_, arrays_->host_bodies_);
    return bodies_.emplace(place(backend, arrays_->bodies_, arrays_->host_bodies_.values()));
}

const LampNode* ResidentScene::lamps(Backend& backend) {
    if (lamps_) return *lamps_;
    const std::lock_guard lock(arrays_->mutex_);
    return lamps_.emplace(place(backend, arrays_->lamps_, arrays_->lamp_finder_.find(*scene_)));
}

}  // namespace voxstage
