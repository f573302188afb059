// One turn of a 64-beam lidar in a mesh, as a point cloud in the mesh's own units and axes.
//
//     lidar MESH X Y Z > scan.ply

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <voxstage/voxstage.hpp>

constexpr int kBeams = 64;
constexpr int kShotsPerTurn = 2048;
constexpr double kFieldDegrees = 45;

int main(int argc, char** argv) try {
    if (argc != 5) throw voxstage::UsageError("usage: lidar MESH X Y Z > scan.ply");
    const auto scene = voxstage::Scene::load(argv[1], {.resolution = 2048});
    const glm::dvec3 sensor(std::stod(argv[2]), std::stod(argv[3]), std::stod(argv[4]));

    // Cells have Z up, so this stands the sensor upright whichever axis is up in the file.
    const glm::dmat3 upright(scene.source_from_cells());
    std::vector<voxstage::PreciseRay> rays;
    for (int beam = 0; beam < kBeams; ++beam) {
        const double up = glm::radians(kFieldDegrees * (beam / (kBeams - 1.0) - 0.5));
        for (int shot = 0; shot < kShotsPerTurn; ++shot) {
            const double around = glm::radians(360.0 * shot / kShotsPerTurn);
            const glm::dvec3 direction(std::cos(around), std::sin(around), std::tan(up));
            rays.push_back({.origin = sensor, .direction = glm::normalize(upright * direction)});
        }
    }

    std::vector<voxstage::PreciseHit> hits(rays.size());
    voxstage::RayCaster(scene).closest(rays, hits, voxstage::Space::source);

    std::cout.precision(12);
    std::cout
        << "ply\nformat ascii 1.0\nelement vertex "
        << std::ranges::count_if(hits, &voxstage::PreciseHit::found)
        << "\nproperty double x\nproperty double y\nproperty double z\nproperty double range\nend_header\n";
    for (std::size_t i = 0; i < rays.size(); ++i) {
        if (!hits[i].found()) continue;
        const glm::dvec3 point = sensor + hits[i].t * rays[i].direction;
        std::cout << point.x << ' ' << point.y << ' ' << point.z << ' ' << hits[i].t << '\n';
    }
    return std::cout.flush() ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << "lidar: " << error.what() << '\n';
    return 1;
}
