#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "svo/render/resident_scene.hpp"
#include "svo/tree/store.hpp"

namespace voxstage {

class Lineage;

/// What a Scene and its copies hold. Its voxels never change, but its lineage may move them to other arrays.
class SceneVersion {
public:
    SceneVersion(SceneData data, std::shared_ptr<Lineage> lineage)
        : data_(std::move(data)), lineage_(std::move(lineage)) {}

    /// The first of a new lineage.
    static std::shared_ptr<SceneVersion> make(SceneData data);

    /// Returns `read(data)`, during which the voxels stay where they are. The materials and cameras always
    /// do.
    template <class Read>
    decltype(auto) with_data(Read read) const {
        const std::lock_guard lock(mutex_);
        return read(data_);
    }
    SceneData data() const {
        return with_data([](const SceneData& data) { return data; });
    }

    Lineage& lineage() const { return *lineage_; }

private:
    friend class Lineage;

    mutable std::mutex mutex_;
    SceneData data_;
    std::shared_ptr<Lineage> lineage_;
};

/// A scene with all its frames and all that edits have made of it. They share one store, which only grows, so
/// now and then the versions that are still alive are moved to a new one. Any thread may call.
class Lineage {
public:
    using Derive = std::function<SceneData(Store&, const SceneData&)>;

    /// The version that `derive` makes of `parent`. One call runs at a time.
    std::shared_ptr<SceneVersion> derive(const SceneVersion& parent, const Derive& derive);

    struct Placement {
        std::shared_ptr<const SceneData> scene;
        std::shared_ptr<ResidentArrays> arrays;
    };

    /// What a ResidentScene is made of. Each processor holds one copy of the arrays while any result lives.
    Placement placement(const SceneVersion& version, const BackendInfo& processor);

private:
    friend class SceneVersion;

    /// The state of things when the store was made.
    struct Start {
        std::uint64_t bytes = 0;
        std::uint64_t voxels = 0;
        std::size_t versions = 0;
    };

    void start_store(const SceneData& scene);
    bool is_due_for_repacking() const;
    void repack_all();

    std::mutex mutex_;
    std::optional<Store> store_;  // From the first edit on.
    Start start_;
    std::vector<std::weak_ptr<SceneVersion>> versions_;
    std::map<int, std::weak_ptr<ResidentArrays>> residents_;  // By CUDA device, or -1.
};

}  // namespace voxstage
