#include "svo/trace/beam.hpp"

#include <random>

#include "svo/trace/host_view.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {

TEST_CASE("mirroring a node moves each child to its mirror image") {
    bool is_right = true;
    for (std::uint32_t flip = 0; flip < 64; ++flip) {
        for (std::uint32_t child = 0; child < 64; ++child)
            is_right &= detail::mirror_children(1ULL << child, flip) == 1ULL << (child ^ flip);
    }
    CHECK(is_right);
}

TEST_CASE("a beam is clear up to just before the nearest voxel in it") {
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    const auto any_way = [&] {
        return glm::normalize(glm::vec3{normal(random), normal(random), normal(random)});
    };
    int useful = 0;
    for (const OracleScene& oracle : oracle_scenes()) {
        const OctreeView tree = host_view(*oracle.scene).tree;
        if (oracle.voxels.empty()) CHECK(clear_distance(tree, {{0, 0, 0}, {1, 0, 0}, 0.1F}) == kInfinity);
        for (int trial = 0; trial < 40 && !oracle.voxels.empty(); ++trial) {
            // Aimed so that some voxel lies just inside the beam's rim.
            const glm::vec3 target = glm::vec3(oracle.voxels[random() % oracle.voxels.size()].cell) + 0.5F;
            const float spread = trial % 2 == 0 ? 0.002F : 0.05F;
            const glm::vec3 way = trial % 8 == 0 ? glm::vec3(0, -1, 0) : any_way();
            const glm::vec3 origin = target - way * static_cast<float>(2 << (random() % (tree.depth + 2)));
            const Beam beam{origin, glm::normalize(way + any_way() * (trial % 8 == 0 ? 0 : 0.9F * spread)),
                            spread};

            // By brute force: the nearest corner or centre of a voxel that lies in the beam.
            double nearest = kInfinity;
            for (const Voxel& voxel : oracle.voxels) {
                for (int point = 0; point <= 8; ++point) {
                    const glm::dvec3 within =
                        point == 8 ? glm::dvec3(0.5) : glm::dvec3(point & 1, point >> 1 & 1, point >> 2);
                    const glm::dvec3 to = glm::dvec3(voxel.cell) + within - glm::dvec3(origin);
                    if (glm::distance(glm::normalize(to), glm::dvec3(beam.direction)) <= spread)
                        nearest = std::min(nearest, glm::length(to));
                }
            }
            const float clear = clear_distance(tree, beam);
            CAPTURE(oracle.name, trial);
            CHECK(clear <= nearest);
            useful += clear > nearest / 2 ? 1 : 0;
        }
    }
    CHECK(useful > 50);
}

}  // namespace voxstage::test
