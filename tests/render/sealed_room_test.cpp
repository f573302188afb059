#include <algorithm>

#include "cpu/cpu_backend.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

/// Six walls around the cells [1, 6), which meet only along their edges, in a tree of that `side`.
Blocks sealed_room(int side) {
    Blocks room;
    for (int face = 0; face < 6; ++face) {
        glm::ivec3 low(1);
        glm::ivec3 high(6);
        low[face / 2] = face % 2 == 0 ? 0 : 6;
        high[face / 2] = low[face / 2] + 1;
        room.add(low, high, glm::ivec3(180));
    }
    return room.add({side - 1, 0, 0}, {side, 1, 1});
}

std::vector<glm::vec4> seen_in(const Blocks& room, Shading shading) {
    const auto backend = make_cpu_backend();
    Accumulator renderer(*backend, room.build());
    return render(renderer,
                  {.size = {64, 64},
                   .camera = {.eye = {3.3, 3.4, 3.6}, .target = {1, 2, 1}, .fov_degrees = 100},
                   .shading = shading},
                  16);
}

bool is_black(glm::vec4 pixel) {
    return pixel == glm::vec4(0, 0, 0, 1);
}

TEST_CASE("a room whose walls meet only along edges is black") {
    const int side = GENERATE(16, 8192, 65'536);
    CAPTURE(side);
    Blocks room = sealed_room(side);
    SECTION("when empty") {}
    SECTION("when full of glass") {
        room.add(glm::ivec3(1), glm::ivec3(6), glm::ivec3(255), {.kind = MaterialKind::glass});
    }
    SECTION("with a lamp in the gap between two walls") {
        room.add({0, 0, 3}, {1, 1, 4}, glm::ivec3(255), {.emission = 10});
    }
    CHECK(std::ranges::all_of(seen_in(room, Shading::path), is_black));
}

TEST_CASE("no sun comes into a room whose walls meet only along edges") {
    const int side = GENERATE(8192, 65'536);
    CAPTURE(side);
    // With its edges filled in, the room gets only the light that `lit` gives to every corner.
    Blocks solid;
    for (int face = 0; face < 6; ++face) {
        glm::ivec3 low(0);
        glm::ivec3 high(7);
        low[face / 2] = face % 2 == 0 ? 0 : 6;
        high[face / 2] = low[face / 2] + 1;
        solid.add(low, high, glm::ivec3(180));
    }
    solid.add({side - 1, 0, 0}, {side, 1, 1});
    const auto expected = seen_in(solid, Shading::lit);
    const auto pixels = seen_in(sealed_room(side), Shading::lit);
    const auto agree = [](glm::vec4 a, glm::vec4 b) { return std::abs(a.g - b.g) < 1e-4F; };
    CHECK(std::ranges::equal(pixels, expected, agree));
}

}  // namespace
}  // namespace voxstage::test
