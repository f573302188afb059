#pragma once

#include <cfloat>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "svo/render/stages/work.hpp"
#include "svo/scene/scene_data.hpp"
#include "svo/trace/arrays.hpp"

// The work, in the sense of stages/work.hpp, that walks the rays of an ArrayCaster.
namespace voxstage {

/// Takes rays from their arrays to floats in cells, in which they are cast twice as fast as in double.
class ArrayRays {
public:
    static constexpr bool kOnlyStores = true;

    ArrayRays(const SceneData& scene, const RayArrays& rays)
        : rays_(rays), middle_(glm::dvec3(scene.tree.size()) / 2.0), radius_(glm::length(middle_) + 1) {
        if (rays.space == Space::source) {
            corner_ = scene.source_from_cells[3];
            to_cells_ = glm::inverse(glm::dmat3(scene.source_from_cells));
        }
        for (int axis = 0; axis < 3; ++axis) normals_[axis] = glm::normalize(glm::transpose(to_cells_)[axis]);
        floats_ = {.apply = !rays.origins.is_double && !rays.directions.is_double,
                   .to_cells = to_cells_,
                   .corner = float_part(corner_),
                   .corner_rest = corner_ - float_part(corner_),
                   .middle = middle_,
                   .near_squared = static_cast<float>(near_squared()),
                   .same = {to_cells_ * (rays.origins.same - corner_), static_cast<float>(rays.t_min.same.x),
                            to_cells_ * rays.directions.same, static_cast<float>(rays.t_max.same.x)}};
    }

    /// Floats would blur the cells from afar, so a distant ray starts later, by `skipped` of its t.
    SVO_HOST_DEVICE Ray ray(std::uint32_t item, double& skipped) const {
        skipped = 0;
        if (floats_.apply) {
            const Ray quick = in_floats(index(item));
            const glm::vec3 to_middle = floats_.middle - quick.origin;
            if (glm::dot(to_middle, to_middle) <= floats_.near_squared) return quick;
        }
        return in_doubles(index(item), skipped);
    }

    SVO_HOST_DEVICE Ray ray(std::uint32_t item) const {
        double skipped = 0;
        return ray(item, skipped);
    }

    /// Makes that ray item 0.
    void start_at(std::uint32_t first) { first_ = first; }

protected:
    SVO_HOST_DEVICE std::uint32_t index(std::uint32_t item) const { return first_ + item; }
    SVO_HOST_DEVICE glm::vec3 normal_of(const Hit& hit) const {
        return normals_ * glm::vec3(hit.normal) + 0.0F;  // Adding 0 turns -0 into 0.
    }

private:
    /// For arrays of floats, which have nothing to gain from doubles near the scene.
    struct Floats {
        bool apply;
        glm::mat3 to_cells;
        glm::vec3 corner;
        glm::vec3 corner_rest;  // What a float cannot hold of it, as in a survey.
        glm::vec3 middle;
        float near_squared;
        Ray same;  // In cells, for the members that have no array.
    };

    /// Not by converting there and back, which GCC 12 optimises away.
    static glm::dvec3 float_part(glm::dvec3 vector) {
        constexpr std::uint64_t kFloatsBits = ~std::uint64_t{0} << (DBL_MANT_DIG - FLT_MANT_DIG);
        for (int a = 0; a < 3; ++a)
            vector[a] = std::bit_cast<double>(std::bit_cast<std::uint64_t>(vector[a]) & kFloatsBits);
        return vector;
    }

    SVO_HOST_DEVICE double near_squared() const { return 4 * radius_ * radius_; }

    SVO_HOST_DEVICE Ray in_floats(std::uint32_t row) const {
        Ray ray = floats_.same;
        if (rays_.origins.data != nullptr)
            ray.origin =
                floats_.to_cells * (floats_at(rays_.origins, row) - floats_.corner - floats_.corner_rest);
        if (rays_.directions.data != nullptr)
            ray.direction = floats_.to_cells * floats_at(rays_.directions, row);
        if (rays_.t_min.data != nullptr) ray.t_min = static_cast<float>(number_at(rays_.t_min, row));
        if (rays_.t_max.data != nullptr) ray.t_max = static_cast<float>(number_at(rays_.t_max, row));
        return ray;
    }

    SVO_HOST_DEVICE Ray in_doubles(std::uint32_t row, double& skipped) const {
        const PreciseRay given = ray_at(rays_, row);
        glm::dvec3 origin = to_cells_ * (given.origin - corner_);
        const glm::dvec3 direction = to_cells_ * given.direction;
        const glm::dvec3 to_middle = middle_ - origin;
        if (glm::dot(to_middle, to_middle) > near_squared()) {
            const double per_length = inverse_root(glm::dot(direction, direction));
            skipped = (glm::dot(to_middle, direction) * per_length - radius_) * per_length;
            origin += skipped * direction;
        }
        return {origin, static_cast<float>(given.t_min - skipped), direction,
                static_cast<float>(given.t_max - skipped)};
    }

    RayArrays rays_;
    glm::dvec3 middle_;
    double radius_;
    glm::dvec3 corner_{0};
    glm::dmat3 to_cells_{1};
    glm::mat3 normals_{1};
    Floats floats_{};
    std::uint32_t first_ = 0;
};

struct StoreHitArrays : ArrayRays {
    using Answer = Hit;
    static constexpr std::array kQueries{Query::face};

    HitArrays hits;

    SVO_HOST_DEVICE void store(std::uint32_t item, const Hit& hit, double skipped) const {
        const PreciseHit miss{};
        set_real(hits.t, index(item), hit.found() ? skipped + hit.t : miss.t);
        hits.cells[index(item)] = hit.found() ? glm::ivec3(hit.cell) : miss.cell;
        hits.normals[index(item)] = normal_of(hit);
    }

    SVO_HOST_DEVICE void store(std::uint32_t item, const Hit& hit) const {
        double skipped = 0;
        if (hit.found()) ray(item, skipped);
        store(item, hit, skipped);
    }
};

struct StoreFlagArrays : ArrayRays {
    using Answer = std::uint8_t;
    static constexpr std::array kQueries{Query::any};

    std::uint8_t* flags;

    SVO_HOST_DEVICE void store(std::uint32_t item, std::uint8_t flag, double /*skipped*/ = 0) const {
        flags[index(item)] = flag;
    }

    SVO_HOST_DEVICE Fate operator()(std::uint32_t item, const Ray& /*ray*/, const WalkHit& hit) const {
        store(item, hit.found() ? 1 : 0);
        return {};
    }
};

}  // namespace voxstage
