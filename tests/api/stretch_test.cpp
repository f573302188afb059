#include <algorithm>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "tests/api/volumes.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

/// Cuts the ray with the box of every voxel, and joins what touches.
std::vector<Stretch> brute_stretches(LabelArray& array, const PreciseRay& ray) {
    const glm::dmat4 to_index = glm::inverse(kSkewedAffine);
    const glm::dvec3 origin = to_index * glm::dvec4(ray.origin, 1);
    const glm::dvec3 direction = to_index * glm::dvec4(ray.direction, 0);
    std::vector<Stretch> pieces;
    array.for_each([&](glm::ivec3 cell, Label label) {
        if (label == 0) return;
        Stretch piece{ray.t_min, ray.t_max, label};
        for (int a = 0; a < 3; ++a) {
            const double near = (cell[a] - 0.5 - origin[a]) / direction[a];
            const double far = (cell[a] + 0.5 - origin[a]) / direction[a];
            piece = {std::max(piece.t_in, std::min(near, far)), std::min(piece.t_out, std::max(near, far)),
                     label};
        }
        if (piece.t_in < piece.t_out) pieces.push_back(piece);
    });
    std::ranges::sort(pieces, {}, &Stretch::t_in);
    std::vector<Stretch> joined;
    for (const Stretch& piece : pieces) {
        const bool goes_on =
            !joined.empty() && joined.back().label == piece.label && piece.t_in - joined.back().t_out < 1e-12;
        if (goes_on) joined.back().t_out = piece.t_out;
        if (!goes_on) joined.push_back(piece);
    }
    return joined;
}

void check_stretches(BackendChoice backend) {
    const int kinds = GENERATE(2, 65'535);
    LabelArray array = LabelArray::random(3, {23, 18, 17}, kinds);
    std::mt19937 dice(5);
    const auto any_point = [&](double beyond) {
        std::uniform_real_distribution<double> share(-beyond, 1 + beyond);
        const glm::dvec3 index = glm::dvec3{share(dice), share(dice), share(dice)} * glm::dvec3(array.size);
        return glm::dvec3(kSkewedAffine * glm::dvec4(index, 1));
    };
    std::vector<PreciseRay> rays(80);
    for (PreciseRay& ray : rays) {
        ray.origin = any_point(0.4);
        ray.direction = any_point(0) - ray.origin;
        if (dice() % 3 == 0) ray = {ray.origin, -0.2, ray.direction, 0.9};
    }
    const RayCaster caster(array.scene(kSkewedAffine), backend);
    const Stretches found = caster.stretches(rays, Space::source);
    std::vector<double> lengths(rays.size());
    caster.path_lengths(rays, lengths, Space::source);
    REQUIRE(found.offsets.size() == rays.size() + 1);
    CHECK(found.all.size() > 100);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        CAPTURE(i);
        const std::vector<Stretch> expected = brute_stretches(array, rays[i]);
        REQUIRE(found.offsets[i + 1] - found.offsets[i] == expected.size());
        double length = 0;
        for (std::size_t j = 0; j < expected.size(); ++j) {
            const Stretch& stretch = found.all[found.offsets[i] + j];
            CHECK((std::abs(stretch.t_in - expected[j].t_in) + std::abs(stretch.t_out - expected[j].t_out) <
                       1e-9 &&
                   stretch.label == expected[j].label));
            length += (expected[j].t_out - expected[j].t_in) * glm::length(rays[i].direction);
        }
        CHECK(lengths[i] == Approx(length).margin(1e-9));
    }

    std::vector<glm::dvec3> points;
    std::vector<std::uint8_t> expected;
    array.for_each([&](glm::ivec3 cell, Label label) {
        points.emplace_back(kSkewedAffine * glm::dvec4(glm::dvec3(cell) + glm::dvec3(0.49, -0.49, 0), 1));
        expected.push_back(label != 0 ? 1 : 0);
    });
    points.insert(points.end(), {glm::dvec3(NAN), glm::dvec3(1e300)});
    expected.resize(points.size());
    std::vector<std::uint8_t> flags(points.size(), 9);
    caster.contains(points, flags, Space::source);
    CHECK((flags == expected));
}

void check_awkward_stretches(BackendChoice backend) {
    // The erasure leaves the tree with an origin of its own.
    const Scene scene = Scene::from_voxels({})
                            .fill(Box{glm::dvec3(0), glm::dvec3(1003)}, {})
                            .erase(Box{glm::dvec3(-1), {3, 2000, 2000}});
    const std::vector<std::pair<PreciseRay, double>> cases{
        {{.origin = {-5, 4, 4}, .direction = {2, 0, 0}}, 1000},
        {{.origin = {-1, -1, -1}, .direction = {1, 1, 1}}, 1000 * std::sqrt(3.0)},  // Through corners.
        {{.origin = {0, 0, 1003}, .direction = {0, 0, -1e-200}}, 1003},
        {{.origin = {1000, 0, 0}, .direction = {0, 0, 1}}, 0},
        {{.origin = {1, 1, 1e12}, .direction = {0, 0, -1}}, 1003},
        {{.origin = {5, 5, 5}, .direction = {0, 3, 4}, .t_max = 0.5}, 2.5},
        {{.origin = {5, 5, 5}}, 0},
        {{.origin = {5, NAN, 5}, .direction = {1, 0, 0}}, 0},
    };
    const RayCaster caster(scene, backend);
    for (const auto& [ray, expected] : cases) {
        CAPTURE(expected);
        double length = -1;
        caster.path_lengths({&ray, 1}, {&length, 1}, Space::cells);
        CHECK(length == Approx(expected).epsilon(1e-12));
        CHECK(caster.stretches({&ray, 1}, Space::cells).all.size() == (expected > 0 ? 1 : 0));
    }
}

}  // namespace

TEST_CASE("stretches, path lengths and containment are those of cutting each ray with every voxel") {
    check_stretches(BackendChoice::cpu);
}

TEST_CASE("rays along faces, through corners and from afar have their exact path length") {
    check_awkward_stretches(BackendChoice::cpu);
}

TEST_CASE("on a GPU, stretches, path lengths and containment are right too") {
    SKIP_WITHOUT_GPU();
    check_stretches(BackendChoice::gpu);
    check_awkward_stretches(BackendChoice::gpu);
}
