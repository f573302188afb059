#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "svo/render/backend.hpp"
#include "svo/scene/bodies.hpp"
#include "svo/scene/lamp_tree.hpp"

namespace voxstage {

/// The arrays that the versions and frames of a scene share, in the memory of one processor. It is sent only
/// what it lacks, which after an edit is the appended part.
class ResidentArrays {
private:
    friend class ResidentScene;

    /// The backend's copy of an array that only grows.
    class Mirror {
    public:
        /// The result has at least those bytes, and stays valid when the mirror grows.
        Memory update(Backend& backend, std::span<const std::byte> host);

    private:
        Memory memory_;
        std::size_t size_ = 0;
        std::size_t capacity_ = 0;
    };

    /// A table that few edits change, as the last scene had it.
    template <class T>
    struct Latest {
        std::shared_ptr<const std::vector<T>> host;
        Memory memory;
    };

    std::mutex mutex_;
    Mirror masks_, links_, palette_, indices_, per_voxel_, palette_labels_, slot_labels_, blended_, bodies_;
    InnerTable<Attribute> host_blended_;
    Bodies host_bodies_;
    LampFinder lamp_finder_;
    Latest<Material> materials_;
    Latest<LampNode> lamps_;
};

/// A scene in a backend's memory. Copies share it.
class ResidentScene {
public:
    /// Scenes may be given the same `arrays` if their own are snapshots of the same Store.
    ResidentScene(Backend& backend, std::shared_ptr<const SceneData> scene,
                  std::shared_ptr<ResidentArrays> arrays = std::make_shared<ResidentArrays>());

    const SceneData& host() const { return *scene_; }
    const TraceScene& view() const { return view_; }
    const Material* materials() const { return materials_; }
    /// By the entries of the attributes' table. Null if there are none.
    const Label* labels() const { return labels_; }
    const std::shared_ptr<ResidentArrays>& arrays() const { return arrays_; }

    /// These are made when they are first asked for. See prefilter(), Bodies and LampFinder. Null if empty.
    const Attribute* blended(Backend& backend);
    const std::uint8_t* bodies(Backend& backend);
    const LampNode* lamps(Backend& backend);

private:
    template <class T>
    const T* place(Backend& backend, ResidentArrays::Mirror& mirror, const SharedArray<T>& array);
    template <class T>
    const T* place(Backend& backend, ResidentArrays::Latest<T>& latest,
                   std::shared_ptr<const std::vector<T>> table);

    std::shared_ptr<const SceneData> scene_;
    std::shared_ptr<ResidentArrays> arrays_;
    std::vector<std::shared_ptr<const void>> kept_;  // Whatever the pointers point into.
    TraceScene view_;
    const Material* materials_ = nullptr;
    const Label* labels_ = nullptr;
    std::optional<const Attribute*> blended_;
    std::optional<const std::uint8_t*> bodies_;
    std::optional<const LampNode*> lamps_;
};

}  // namespace voxstage
