#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "svo/render/resident_scene.hpp"
#include "svo/tree/store.hpp"
#include "svo/util/read_mostly_lock.hpp"

namespace voxstage {

class SceneVersion;

/// A scene with all its frames and all that edits have made of it. They share one store, which only grows, so
/// now and then the versions that are still alive are moved to a new one. Any thread may call.
class Lineage {
public:
    using Edit = std::function<SceneData(Store&, const SceneData&)>;

    /// The version that `edit` makes of `parent`. One call runs at a time.
    std::shared_ptr<SceneVersion> edited(const SceneVersion& parent, const Edit& edit);
    std::shared_ptr<SceneVersion> frame(const SceneVersion& parent, int number);

    struct Placement {
        std::shared_ptr<const SceneData> scene;
        std::shared_ptr<ResidentArrays> arrays;
    };

    /// What a ResidentScene is made of. Each processor holds one copy of the arrays while any result lives.
    Placement placement(const SceneVersion& version, const BackendInfo& processor);

private:
    friend class SceneVersion;

    struct Census {
        std::size_t versions = 0;
        std::uint64_t most_voxels = 0;  // In one of them.
    };

    std::shared_ptr<SceneVersion> add(SceneData data, const SceneVersion& parent);
    Census census() const;
    void start_store(const SceneData& scene);
    bool is_due_for_repacking() const;
    void repack_all();

    std::mutex mutex_;
    ReadMostlyLock moving_;
    std::vector<std::weak_ptr<SceneVersion>> versions_;
    std::map<int, std::weak_ptr<ResidentArrays>> residents_;  // By CUDA device, or -1.

    std::optional<Store> store_;  // From the first edit on.
    Census census_at_start_;
    std::uint64_t bytes_at_start_ = 0;
    std::uint64_t edits_since_start_ = 0;
};

/// What a Scene and its copies hold. Its voxels never change, but its lineage may move them to other arrays.
class SceneVersion {
public:
    SceneVersion(SceneData data, std::shared_ptr<Lineage> lineage);

    /// The first of a new lineage.
    static std::shared_ptr<SceneVersion> make(SceneData data);

    /// Returns `read(data)`, during which the voxels stay where they are. The materials and cameras always
    /// do.
    template <class Read>
    decltype(auto) with_data(Read read) const {
        const std::lock_guard lock(lineage_->moving_.for_reading());
        return read(data_);
    }
    SceneData data() const {
        return with_data([](const SceneData& data) { return data; });
    }

    Lineage& lineage() const { return *lineage_; }

private:
    friend class Lineage;

    SceneData data_;
    std::uint64_t voxels_;  // In all frames.
    std::shared_ptr<Lineage> lineage_;
};

}  // namespace voxstage
