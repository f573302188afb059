#include <numbers>
#include <random>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "tests/api/judge.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

glm::dvec3 any_direction(std::mt19937& dice) {
    std::normal_distribution<double> normal;
    return glm::normalize(glm::dvec3{normal(dice), normal(dice), normal(dice)});
}

/// Of radius 1 about the origin.
TriangleMesh globe() {
    constexpr unsigned kRings = 48;
    TriangleMesh mesh;
    for (unsigned ring = 0; ring <= kRings; ++ring) {
        for (unsigned step = 0; step <= 2 * kRings; ++step) {
            const double down = std::numbers::pi * ring / kRings;
            const double round = std::numbers::pi * step / kRings;
            const auto here = static_cast<unsigned>(mesh.positions.size());
            const unsigned above = here - 2 * kRings - 1;
            mesh.positions.emplace_back(std::sin(down) * std::cos(round), std::sin(down) * std::sin(round),
                                        std::cos(down));
            if (ring > 0 && step > 0)
                mesh.triangles.insert(mesh.triangles.end(),
                                      {{here, above, here - 1}, {above, above - 1, here - 1}});
        }
    }
    return mesh;
}

}  // namespace

TEST_CASE("smooth normals are within a few degrees of a globe's, be it a shell or a solid") {
    const Scene scene =
        Scene::from_triangles(globe(), {.resolution = 80, .up = UpAxis::y, .solid = GENERATE(false, true)});
    std::mt19937 dice(1);
    std::vector<PreciseRay> rays(400);
    for (PreciseRay& ray : rays) {
        ray.origin = 3.0 * any_direction(dice);
        ray.direction = 0.9 * any_direction(dice) - ray.origin;
    }
    std::vector<PreciseHit> hits(rays.size());
    RayCaster(scene, BackendChoice::cpu).closest(rays, hits, Space::source);
    const auto mean_error = [&] {
        double sum = 0;
        for (std::size_t i = 0; i < rays.size(); ++i)
            sum += std::acos(std::min(
                glm::dot(hits[i].normal, glm::normalize(rays[i].origin + hits[i].t * rays[i].direction)),
                1.0));
        return glm::degrees(sum) / static_cast<double>(rays.size());
    };
    const double of_faces = mean_error();
    scene.smooth_normals(hits, Space::source);
    CHECK(of_faces > 30);
    CHECK(mean_error() < 4);
}

TEST_CASE("a lone voxel keeps the normal of its face, and a miss has none") {
    std::vector<PreciseHit> hits{{1, {0, 0, 0}, {0, -1, 0}}, {}};
    Scene::from_voxels(std::array{Voxel{}}).smooth_normals(hits, Space::cells);
    CHECK(glm::distance(hits[0].normal, glm::dvec3(0, -1, 0)) < 1e-12);
    CHECK(hits[1].normal == glm::dvec3(0));
}

TEST_CASE("rays that are lifted off a mesh miss it, however flat they run, and those that are not hit it") {
    const TriangleMesh mesh = globe();
    const Scene scene = Scene::from_triangles(mesh, {.resolution = 50, .up = UpAxis::y});
    std::mt19937 dice(2);
    std::vector<PreciseRay> lifted;
    std::vector<PreciseRay> plain;
    for (std::size_t i = 200; i < mesh.triangles.size() - 200; i += 7) {
        const auto corner = [&](int which) { return mesh.positions[mesh.triangles[i][which]]; };
        const glm::dvec3 point = (corner(0) + corner(1) + corner(2)) / 3.0;
        const glm::dvec3 normal = glm::normalize(point);
        const glm::dvec3 along = glm::normalize(glm::cross(normal, any_direction(dice))) + 0.01 * normal;
        plain.push_back({.origin = point, .direction = along});
        lifted.push_back({.origin = scene.lift_off(point, 5.0 * normal, Space::source), .direction = along});
        REQUIRE(glm::distance(point, lifted.back().origin) < 1.85 * 2 / 50);
    }
    const auto count_hits = [&](const std::vector<PreciseRay>& rays) {
        std::vector<std::uint8_t> flags(rays.size());
        RayCaster(scene, BackendChoice::cpu).occluded(rays, flags, Space::source);
        return std::ranges::count(flags, 1);
    };
    CHECK(count_hits(plain) == std::ssize(plain));
    CHECK(count_hits(lifted) == 0);
}
