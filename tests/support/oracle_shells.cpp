// Rooms whose walls meet only along edges, and rays aimed at those edges.

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include <fmt/format.h>
#include <glm/common.hpp>

#include "svo/trace/surface.hpp"
#include "tests/support/oracle.hpp"

namespace voxstage::test {
namespace {

constexpr int kRoomReach = 7;  // From a room's centre to beyond its walls.
constexpr std::uint8_t kRoomGlass = 1;

/// A cube or an octahedron of empty cells, and the thinnest wall that closes it: the cells across its faces.
struct Room {
    bool is_cube;
    int centre;  // On each axis.
    int side;    // Of the tree.

    bool holds(glm::ivec3 cell) const {
        const glm::ivec3 away = glm::abs(cell - centre);
        return (is_cube ? std::max({away.x, away.y, away.z}) : away.x + away.y + away.z) < kRoomReach - 1;
    }

    bool is_wall(glm::ivec3 cell) const {
        for (int face = 0; face < 6 && !holds(cell); ++face) {
            glm::ivec3 next = cell;
            next[face / 2] += face % 2 == 0 ? 1 : -1;
            if (holds(next)) return true;
        }
        return false;
    }

    /// If `flooded`, glass fills the room and surrounds its walls.
    std::shared_ptr<const SceneData> build(bool flooded) const {
        constexpr int kWidth = 2 * kRoomReach + 1;
        std::vector<Voxel> voxels{{{side - 1, 0, 0}, {}}};
        if (centre >= kRoomReach) voxels.push_back({{0, 0, 0}, {}});
        for (int n = 0; n < kWidth * kWidth * kWidth; ++n) {
            const glm::ivec3 cell =
                glm::ivec3(n % kWidth, n / kWidth % kWidth, n / kWidth / kWidth) + centre - kRoomReach;
            if (is_wall(cell)) {
                voxels.push_back({cell, {}});
            } else if (flooded && (cell.x | cell.y | cell.z) >= 0) {
                voxels.push_back({cell, {.material = kRoomGlass}});
            }
        }
        Progress silent;
        auto scene = std::make_shared<SceneData>(build_scene(voxels, silent));
        scene->materials.resize(2);
        return scene;
    }
};

class RoomRays {
public:
    explicit RoomRays(const Room& room) : room_(room), random_(room.centre + room.side) {}

    /// From the middle, a corner or anywhere in a cell, or from a hair inside its corner, as bounces start.
    Ray from_inside() {
        const glm::vec3 cell = room_cell();
        const int kind = below(4);
        glm::vec3 origin;
        for (int a = 0; a < 3; ++a) {
            const std::array<float, 4> places{0.5F, 0, unit(), below(2) == 0 ? quanta(2) : 1 - quanta(2)};
            origin[a] = std::min(cell[a] + places[kind], std::nextafter(cell[a] + 1, cell[a]));
        }
        glm::vec3 target = near_edge();
        while (target == origin) target = near_edge();
        return {.origin = origin, .direction = target - origin};
    }

    /// From beside the room, along a diagonal or not, and often from outside the scene's box.
    Ray from_outside() {
        glm::vec3 direction(below(3) - 1, below(3) - 1, below(3) - 1);
        if (below(2) == 0) direction = glm::vec3(unit(), unit(), unit()) - 0.5F;
        direction[below(3)] = below(2) == 0 ? 1 : -1;
        direction *= 3 * kRoomReach;
        return {.origin = near_edge() - direction, .direction = direction};
    }

private:
    int below(int limit) { return static_cast<int>(random_() % limit); }
    float unit() { return static_cast<float>(random_() >> 8) * 0x1p-24F; }
    float quanta(float count) const { return count * static_cast<float>(room_.side) * 0x1p-24F; }

    glm::ivec3 room_cell() {
        for (;;) {
            glm::ivec3 cell;
            for (int a = 0; a < 3; ++a) cell[a] = room_.centre + below(2 * kRoomReach + 1) - kRoomReach;
            if (room_.holds(cell)) return cell;
        }
    }

    /// A corner, or a point on an edge, that the room shares with the outside: exactly, or within 8 quanta.
    glm::vec3 near_edge() {
        for (;;) {
            const glm::ivec3 cell = room_cell();
            const glm::ivec3 towards{below(3) - 1, below(3) - 1, below(3) - 1};
            if (room_.holds(cell + towards) || room_.is_wall(cell + towards)) continue;
            const float blur = quanta(static_cast<float>(8 * below(3)));
            glm::vec3 point = cell;
            for (int a = 0; a < 3; ++a) {
                point[a] +=
                    towards[a] == 0 ? static_cast<float>(below(5)) / 4 : static_cast<float>(towards[a] > 0);
                point[a] += (unit() - 0.5F) * blur;
            }
            return point;
        }
    }

    const Room& room_;
    std::mt19937 random_;
};

/// What is wrong with the end of a ray that began inside the room or outside it, or nothing.
std::string room_fault(const Room& room, const TraceScene& view, Query query, const Ray& ray,
                       const WalkHit& hit) {
    const bool inside = room.holds(glm::floor(ray.origin));
    if (!hit.found()) return inside ? "escaped" : "";
    if (hit.t < 0) return "was not written";
    if (query == Query::any) return "";
    if (inside && hit.level() == 0 && !room.is_wall(hit.cell())) return "ended beyond the wall";

    const Surface<float> surface = query == Query::leave
                                       ? find_surface<Query::leave>(view, ray, hit, kRoomGlass)
                                       : find_surface(view, ray, hit);
    const glm::ivec3 bounce = glm::floor(spawn_point(view.tree, ray, surface));
    const bool crossed = inside ? !room.holds(bounce) && !room.is_wall(bounce) : room.holds(bounce);
    return crossed ? "bounces on the other side of the wall" : "";
}

std::string check_room(const Room& room, Query query, const Tracer& tracer) {
    constexpr int kRays = 3000;
    RoomRays source(room);
    std::vector<Ray> rays;
    rays.reserve(kRays);
    for (int n = 0; n < kRays; ++n) rays.push_back(n % 4 == 0 ? source.from_outside() : source.from_inside());

    const auto scene = room.build(query == Query::leave);
    const TraceScene view{scene->tree.view(), scene->attributes.view(), query == Query::coarse ? 5.0F : 0};
    std::vector<WalkHit> hits(kRays, WalkHit{.t = -1});
    tracer(scene, view, {query, rays.data(), hits.data(), kRays});
    for (int n = 0; n < kRays; ++n) {
        const std::string fault = room_fault(room, view, query, rays[n], hits[n]);
        if (fault.empty()) continue;
        return fmt::format("in the {} at {} of {}, ray {} {}: {}", room.is_cube ? "cube" : "octahedron",
                           room.centre, room.side, n, describe(rays[n], hits[n]), fault);
    }
    return "";
}

}  // namespace

std::string check_shells(Query query, const Tracer& tracer) {
    // The first two touch the scene's box. The others lie across the planes of large nodes, or far out.
    constexpr int kAtBox = kRoomReach - 1;
    for (const auto& [centre, side] : {std::pair{kAtBox, 32},
                                       {kAtBox, 8192},
                                       {256, 512},
                                       {2036, 2048},
                                       {32'768, 65'536},
                                       {65'500, 65'536}}) {
        for (const bool is_cube : {true, false}) {
            if (auto fault = check_room({is_cube, centre, side}, query, tracer); !fault.empty()) return fault;
        }
    }
    return "";
}

}  // namespace voxstage::test
