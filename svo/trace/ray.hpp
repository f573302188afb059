#pragma once

#include <cstdint>
#include <limits>

#include <glm/vec3.hpp>

#include "svo/tree/attribute.hpp"
#include "svo/tree/octree_view.hpp"
#include "voxstage/ray.hpp"

namespace voxstage {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// How far back from where a walk ended we look for the voxel that the ray really came into.
inline constexpr int kMostCellsBack = 16;

/// What a ray looks for.
enum class Query : std::uint8_t {
    closest,  // The first voxel.
    any,      // Whether there is a voxel: only WalkHit::t is filled in.
    leave,    // The first cell that is empty or of another material than the one the ray starts in.
    coarse,   // Like closest, but a whole node will do once it is narrower than TraceScene::cone allows.
    face,     // Like closest, and then finds the public Hit from the walk's own stack. GPU only.
};

/// Where a walk ended. The point at `t` lies in what was hit; surface.hpp finds the face and the exact entry.
struct alignas(16) WalkHit {
    float t = kInfinity;
    std::uint32_t voxel = kNoVoxel;  // Above level 0, the index of a node.
    std::uint64_t place = 0;         // 20 bits each for x, y and z, plus kBias, then 4 for the level.

    /// A whole node may stick out of the scene's box, and a ray that leaves a medium may end outside it.
    static constexpr int kBias = kMaxSide;

    SVO_HOST_DEVICE static std::uint64_t pack(glm::ivec3 cell, std::uint32_t level = 0) {
        const auto field = [](int coordinate) {
            return std::uint64_t{static_cast<std::uint32_t>(coordinate + kBias)};
        };
        return field(cell.x) | field(cell.y) << 20 | field(cell.z) << 40 | std::uint64_t{level} << 60;
    }

    SVO_HOST_DEVICE bool found() const { return t < kInfinity; }

    SVO_HOST_DEVICE glm::ivec3 cell() const {
        const auto field = [&](int shift) { return static_cast<int>((place >> shift) & 0xFFFFF) - kBias; };
        return {field(0), field(20), field(40)};
    }

    /// What was hit is the cube of 2^level cells from cell() up. Only Query::coarse goes above 0.
    SVO_HOST_DEVICE int level() const { return static_cast<int>(place >> 60); }

    friend bool operator==(const WalkHit&, const WalkHit&) = default;
};
static_assert(sizeof(WalkHit) == 16);

/// All that a walk reads.
struct TraceScene {
    OctreeView tree;
    AttributeView attributes;  // For Query::leave.
    float cone = 0;            // For Query::coarse: the width in cells that will do, per unit of t,
    float cone_start = 0;      // and at t = 0.
    const std::uint8_t* bodies = nullptr;  // As in scene/bodies.hpp, or null. They speed Query::leave up.
};

/// Rays and the places for their hits, in the memory of the backend that traces them.
struct RayBatch {
    Query query = Query::closest;
    const Ray* rays = nullptr;
    WalkHit* hits = nullptr;
    std::uint32_t count = 0;
};

/// Turns a run-time query into a compile-time one: calls `body.template operator()<query>()`.
template <class Body>
decltype(auto) with_query(Query query, Body&& body) {
    switch (query) {
        case Query::any:
            return body.template operator()<Query::any>();
        case Query::leave:
            return body.template operator()<Query::leave>();
        case Query::coarse:
            return body.template operator()<Query::coarse>();
        default:
            return body.template operator()<Query::closest>();
    }
}

}  // namespace voxstage
