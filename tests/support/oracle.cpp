#include "tests/support/oracle.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>
#include <glm/geometric.hpp>

namespace voxstage::test {
namespace {

using Key = std::array<int, 3>;
constexpr double kNever = std::numeric_limits<double>::infinity();

/// A float t is itself rounded, which shows when the origin is a million cells away.
constexpr double kRoundingOfT = 0x1p-21;

struct Span {
    double enter = kNever;
    double leave = -kNever;

    bool exists() const { return enter <= leave && enter < kNever; }
};

/// Where the ray is inside the cube grown by `margin`. An axis along which it does not move gets no margin.
Span span_in(const Ray& ray, glm::ivec3 low, int width, double margin) {
    const double slack = margin > 0 ? kRoundingOfT : -kRoundingOfT;
    Span span{ray.t_min * (1 - slack), ray.t_max * (1 + slack)};
    for (int a = 0; a < 3; ++a) {
        const double origin = ray.origin[a];
        const double direction = ray.direction[a];
        if (direction == 0) {
            if (origin < low[a] || origin >= low[a] + width) return {};
            continue;
        }
        const double first = (low[a] - margin - origin) / direction;
        const double second = (low[a] + width + margin - origin) / direction;
        span = {std::max(span.enter, std::min(first, second)), std::min(span.leave, std::max(first, second))};
    }
    return span;
}

bool is_ray(const Ray& ray) {
    for (int a = 0; a < 3; ++a) {
        if (!std::isfinite(ray.origin[a]) || !std::isfinite(ray.direction[a])) return false;
    }
    return ray.direction != glm::vec3(0) && ray.t_min < ray.t_max;
}

class Judge {
public:
    explicit Judge(const OracleScene& scene) : scene_(scene) {
        int side = 1;
        for (const Voxel& voxel : scene.voxels) {
            attributes_[key(voxel.cell)] = voxel.attribute;
            solid_.push_back(voxel.cell);
            while (side <= std::max({voxel.cell.x, voxel.cell.y, voxel.cell.z})) side *= 2;
        }
        precision_ = side * (scene.is_edited ? 0x1p-20 : 0x1p-21);
    }

    std::string operator()(Query query, const Ray& ray, const WalkHit& hit, float cone) {
        const std::vector<glm::ivec3>* stops = is_ray(ray) ? stopping_cells(query, ray) : nullptr;
        if (stops == nullptr) return hit.found() ? "hit, but must miss" : "";

        double first_certain = kNever;
        bool any_possible = false;
        for (const glm::ivec3 cell : *stops) {
            if (!span_in(ray, cell, 1, precision_).exists()) continue;
            any_possible = true;
            const Span certain = span_in(ray, cell, 1, -precision_);
            if (certain.exists()) first_certain = std::min(first_certain, certain.enter);
        }
        if (!hit.found())
            return first_certain < kNever ? fmt::format("missed a cell at t = {}", first_certain) : "";
        if (query == Query::any) return any_possible ? "" : "hit, but meets no cell";
        return judge_cell(*stops, ray, hit, cone, first_certain);
    }

    /// The normal must be that of an open face, through which the ray came in at `t`.
    std::string judge_face(const Ray& ray, const PreciseHit& hit) const {
        const glm::dvec3 travelled = glm::dvec3(ray.direction) * hit.t;
        const double slack = precision_ + kRoundingOfT * glm::length(travelled);
        if (hit.t < ray.t_min || hit.t > ray.t_max) return "t is out of range";
        if (hit.normal == glm::dvec3(0)) return hit.t == ray.t_min ? "" : "no normal, but t is not t_min";
        if (glm::length(hit.normal) != 1 || glm::dot(hit.normal, glm::dvec3(ray.direction)) >= 0)
            return "the normal does not face the ray";
        const glm::dvec3 from_centre = glm::dvec3(ray.origin) + travelled - (glm::dvec3(hit.cell) + 0.5);
        if (std::abs(glm::dot(from_centre, hit.normal) - 0.5) > slack) return "t is not on the face";
        // Along an edge, where the cell before is within the precision too, either may count.
        const glm::ivec3 before = hit.cell + glm::ivec3(hit.normal);
        const bool buried =
            attributes_.contains(key(before)) && span_in(ray, before, 1, -precision_ / 8).exists();
        return buried ? "the face is buried" : "";
    }

private:
    static Key key(glm::ivec3 cell) { return {cell.x, cell.y, cell.z}; }

    std::string judge_cell(const std::vector<glm::ivec3>& stops, const Ray& ray, const WalkHit& hit,
                           float cone, double first_certain) const {
        const int width = 1 << hit.level();
        const glm::ivec3 low = hit.cell();
        if (width > 1 && width > hit.t * cone * 1.001) return "stopped at too coarse a node";
        if (std::none_of(stops.begin(), stops.end(),
                         [&](glm::ivec3 cell) { return ((cell - low) & -width) == glm::ivec3(0); })) {
            return "stopped in a cell that does not stop it";
        }
        const Span possible = span_in(ray, low, width, precision_);
        if (!possible.exists()) return "does not meet the cell";
        const Span certain = span_in(ray, low, width, -precision_);
        if (first_certain < (certain.exists() ? certain : possible).enter) {
            return fmt::format("passed through a cell at t = {}", first_certain);
        }
        if (hit.t < possible.enter * (1 - kRoundingOfT) || hit.t > possible.leave * (1 + kRoundingOfT)) {
            return fmt::format("t is outside the cell, [{}, {}]", possible.enter, possible.leave);
        }
        if (width > 1) return "";
        const auto expected = attributes_.find(key(low));
        if (expected == attributes_.end()) return hit.voxel == kNoVoxel ? "" : "an empty cell has a voxel";
        const bool right = hit.voxel < scene_.scene->attributes.slot_count() &&
                           scene_.scene->attributes.view()[hit.voxel] == expected->second;
        return right ? "" : "wrong attribute";
    }

    /// Null for a ray that should leave a medium but is in none.
    const std::vector<glm::ivec3>* stopping_cells(Query query, const Ray& ray) {
        if (query != Query::leave) return &solid_;
        Key start{};
        for (int a = 0; a < 3; ++a) {
            const auto along = static_cast<float>(ray.origin[a] + double{ray.t_min} * ray.direction[a]);
            start[a] = static_cast<int>(std::clamp(std::floor(along), -1.0F, 1e6F));
        }
        const auto found = attributes_.find(start);
        return found == attributes_.end() ? nullptr : &border_of(found->second.material);
    }

    const std::vector<glm::ivec3>& border_of(std::uint8_t material) {
        const auto [entry, is_new] = borders_.try_emplace(material);
        if (!is_new) return entry->second;
        std::set<Key> seen;
        for (const Voxel& voxel : scene_.voxels) {
            for (int n = 0; n < 27 && voxel.attribute.material == material; ++n) {
                const glm::ivec3 cell = voxel.cell + glm::ivec3(n % 3, n / 3 % 3, n / 9) - 1;
                const auto other = attributes_.find(key(cell));
                const bool same = other != attributes_.end() && other->second.material == material;
                if (!same && seen.insert(key(cell)).second) entry->second.push_back(cell);
            }
        }
        return entry->second;
    }

    const OracleScene& scene_;
    double precision_;
    std::map<Key, Attribute> attributes_;
    std::vector<glm::ivec3> solid_;
    std::map<std::uint8_t, std::vector<glm::ivec3>> borders_;
};

std::vector<WalkHit> trace_all(const Tracer& tracer, const std::shared_ptr<const SceneData>& scene,
                               Query query, const std::vector<Ray>& rays, float cone) {
    // Poisoned with a hit that is wrong for every ray.
    std::vector<WalkHit> hits(rays.size(), WalkHit{.t = -1, .voxel = 0, .place = 0});
    tracer(scene, {.tree = scene->tree.view(), .attributes = scene->attributes.view(), .cone = cone},
           {query, rays.data(), hits.data(), static_cast<std::uint32_t>(rays.size())});
    return hits;
}

}  // namespace

std::string describe(const Ray& ray, const WalkHit& hit) {
    const auto vector = [](auto v) { return fmt::format("({}, {}, {})", v.x, v.y, v.z); };
    return fmt::format("from {} along {} for t in [{}, {}) gave t = {}, cell {}", vector(ray.origin),
                       vector(ray.direction), ray.t_min, ray.t_max, hit.t, vector(hit.cell()));
}

std::string judge(const OracleScene& scene, Query query, const Ray& ray, const WalkHit& hit, float cone) {
    return Judge(scene)(query, ray, hit, cone);
}

std::string judge_answers(const OracleScene& scene, std::span<const Ray> rays,
                          std::span<const PreciseHit> hits, std::span<const std::uint8_t> flags) {
    Judge verdict(scene);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const PreciseHit& hit = hits[i];
        WalkHit walked;
        if (hit.found())
            walked = {static_cast<float>(hit.t), find_voxel(scene.scene->tree.view(), hit.cell),
                      WalkHit::pack(hit.cell)};
        std::string fault = verdict(Query::closest, rays[i], walked, 0);
        if (fault.empty() && hit.found()) fault = verdict.judge_face(rays[i], hit);
        if (fault.empty())
            fault =
                flags[i] > 1 ? "no flag" : verdict(Query::any, rays[i], {flags[i] == 1 ? 0 : kInfinity}, 0);
        if (!fault.empty())
            return fmt::format("{}, ray {} {}: {}", scene.name, i, describe(rays[i], walked), fault);
    }
    return "";
}

std::string check_tracer(Query query, const Tracer& tracer, std::uint32_t seed) {
    const float cone = query == Query::coarse ? 0.05F : 0;
    for (const OracleScene& scene : oracle_scenes()) {
        const std::vector<Ray> rays = oracle_rays(scene, seed);
        const std::vector<WalkHit> hits = trace_all(tracer, scene.scene, query, rays, cone);
        Judge verdict(scene);
        for (std::size_t i = 0; i < rays.size(); ++i) {
            const std::string fault =
                hits[i].t < 0 ? "was not written" : verdict(query, rays[i], hits[i], cone);
            if (fault.empty()) continue;
            return fmt::format("{}, seed {}, ray {} {}: {}", scene.name, seed, i, describe(rays[i], hits[i]),
                               fault);
        }
    }
    return "";
}

}  // namespace voxstage::test
