#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "voxstage/engine.hpp"
#include "voxstage/ray.hpp"
#include "voxstage/scene.hpp"

namespace voxstage {

/// Those of ray i are `all[offsets[i]]` up to `all[offsets[i + 1]]`, in the order of the ray.
struct Stretches {
    std::vector<std::uint64_t> offsets{0};
    std::vector<Stretch> all{};
};

/// Finds what batches of your own rays hit. Any number of threads may call one caster at once.
///
/// There must be as many hits or flags as rays, and they must not overlap. A flag is 1 if its ray meets any
/// voxel, and otherwise 0. With a `profile`, the steps are timed and appended to it.
class VOXSTAGE_API RayCaster {
public:
    /// Puts the scene on the GPU, unless another caster or a renderer has it there.
    explicit RayCaster(const Scene& scene, BackendChoice backend = BackendChoice::automatic,
                       const Engine& engine = {});
    /// What is left behind can only be assigned to or destroyed.
    RayCaster(RayCaster&&) noexcept;
    RayCaster& operator=(RayCaster&&) noexcept;
    ~RayCaster();

    BackendInfo backend() const;

    /// In host memory, on either backend. These return when the answers are written.
    void closest(std::span<const Ray> rays, std::span<Hit> hits, FrameProfile* profile = nullptr) const;
    void occluded(std::span<const Ray> rays, std::span<std::uint8_t> flags,
                  FrameProfile* profile = nullptr) const;

    /// Likewise, with the transform and t worked out in double.
    void closest(std::span<const PreciseRay> rays, std::span<PreciseHit> hits, Space space,
                 FrameProfile* profile = nullptr) const;
    void occluded(std::span<const PreciseRay> rays, std::span<std::uint8_t> flags, Space space,
                  FrameProfile* profile = nullptr) const;

    /// These go on through the voxels, in double. A length is in the Space's units, whatever the direction's.
    void path_lengths(std::span<const PreciseRay> rays, std::span<double> lengths, Space space) const;
    Stretches stretches(std::span<const PreciseRay> rays, Space space) const;
    void contains(std::span<const glm::dvec3> points, std::span<std::uint8_t> flags, Space space) const;

    /// In device memory, on the GPU. The work follows what is on `stream`, and what you put there afterwards
    /// sees the answers. These may return before then, so keep the arrays until the stream has got past them.
    void closest(std::span<const Ray> rays, std::span<Hit> hits, CudaStream stream,
                 FrameProfile* profile = nullptr) const;
    void occluded(std::span<const Ray> rays, std::span<std::uint8_t> flags, CudaStream stream,
                  FrameProfile* profile = nullptr) const;

private:
    friend class ArrayCaster;

    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace voxstage
