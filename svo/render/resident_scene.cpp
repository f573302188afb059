#include "svo/render/resident_scene.hpp"

#include "svo/trace/host_view.hpp"

namespace voxstage {

ResidentScene::ResidentScene(Backend& backend, std::shared_ptr<const SceneData> scene)
    : scene_(std::move(scene)), view_(host_view(*scene_)) {
    const auto share = [&]<class T>(std::span<const T> array) -> const T* {
        if (array.empty()) return nullptr;
        return static_cast<const T*>(memory_.emplace_back(backend.share(std::as_bytes(array))).get());
    };
    view_.tree = scene_->tree.view(share);
    view_.attributes.table = share(std::span(scene_->attributes.table));
    view_.attributes.indices = share(std::span(scene_->attributes.indices));
    materials_ = share(std::span(scene_->materials));
}

}  // namespace voxstage
