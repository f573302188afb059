#pragma once

#include <cstddef>
#include <optional>

#include "voxstage/ray_caster.hpp"

namespace voxstage {

/// Rows of one or three numbers in your own array, of any layout. Without `data`, every row is `same`.
struct NumberRows {
    const void* data = nullptr;
    bool is_double = false;         // Otherwise float.
    std::ptrdiff_t row_stride = 0;  // In numbers, like the next.
    std::ptrdiff_t column_stride = 1;
    glm::dvec3 same{0};
};

/// Like PreciseRays, with an array for each member.
struct RayArrays {
    std::size_t count = 0;
    Space space = Space::cells;
    NumberRows origins{};
    NumberRows directions{};
    NumberRows t_min{};
    NumberRows t_max{.same = glm::dvec3(std::numeric_limits<double>::infinity())};
};

/// Packed floats or doubles, to be written.
struct RealArray {
    void* data = nullptr;
    bool is_double = false;
};

/// Like PreciseHits.
struct HitArrays {
    RealArray t{};
    glm::ivec3* cells = nullptr;
    glm::vec3* normals = nullptr;
};

struct StretchArrays {
    RealArray t_in{};
    RealArray t_out{};
    Label* labels = nullptr;
};

/// Puts a RayCaster to work on arrays as NumPy and PyTorch hold them. It costs nothing to make, and must not
/// outlive the caster. Each array of answers has room for one per ray or cell.
class VOXSTAGE_API ArrayCaster {
public:
    /// For arrays in host memory, on either backend. `progress` hears of long calls, on the calling thread.
    explicit ArrayCaster(const RayCaster& caster, Progress* progress = nullptr)
        : caster_(caster), progress_(progress) {}
    /// For arrays in device memory, in the order of `stream`, as with RayCaster.
    ArrayCaster(const RayCaster& caster, CudaStream stream) : caster_(caster), stream_(stream) {}

    /// These trace in float, but lose nothing to far origins or large coordinates on the way to cells.
    void closest(const RayArrays& rays, const HitArrays& hits) const;
    void occluded(const RayArrays& rays, std::uint8_t* flags) const;

    void path_lengths(const RayArrays& rays, RealArray lengths) const;
    void count_stretches(const RayArrays& rays, std::int32_t* counts) const;
    /// Those of ray i go from `offsets[i]` up to `offsets[i + 1]`, which are the running sums of the counts.
    void stretches(const RayArrays& rays, const std::int32_t* offsets, const StretchArrays& found) const;
    /// Asks about the origins alone.
    void contains(const RayArrays& points, std::uint8_t* flags) const;

    /// As in Scene. The origins are the points and the directions their normals, and `moved` takes three
    /// numbers for each. A point with a normal of 0 stays.
    void lift_off(const RayArrays& points, RealArray moved) const;
    void smooth_normals(std::span<const glm::ivec3> cells, glm::vec3* normals, Space space) const;

    /// An empty cell gives 0.
    void colours_at(std::span<const glm::ivec3> cells, glm::vec<3, std::uint8_t>* colours) const;
    void labels_at(std::span<const glm::ivec3> cells, Label* labels) const;

    /// Returns when the answers of all calls so far are written.
    void wait() const;

private:
    template <class MakeWork>
    void run(std::size_t count, bool worth_copying, MakeWork make_work) const;

    const RayCaster& caster_;
    std::optional<CudaStream> stream_;
    Progress* progress_ = nullptr;
};

}  // namespace voxstage
