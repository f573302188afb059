#include <array>

#include "svo/build/builtin/island_props.hpp"
#include "svo/build/builtin/noise.hpp"

// Walls have even lengths and stand at whole coordinates, so that they fall on cells at a resolution of 1024.

namespace voxstage::builtin {
namespace {

using glm::vec2;
using glm::vec3;

constexpr float kStorey = 6;

vec3 up(float height) {
    return {0, 0, height};
}

class Mason {
public:
    Mason(const Terrain& terrain, Props& props) : terrain_(terrain), props_(props) {}

    void village() {
        church(kVillage + vec2(0, 60));
        for (int row = 0; row < 4; ++row) {
            for (int column = -5; column < 5; ++column) {
                const vec2 offset(column * 27 + 14 + (column < 0 ? -3 : 3), row * 25 - 13);
                plot(kVillage + offset + vec2{std::round(dice_.roll(-2, 2)), std::round(dice_.roll(-2, 2))});
            }
        }
        for (const vec2 offset : {vec2(-88, -44), vec2(-116, -50), vec2(92, -44), vec2(118, -40)})
            plot(kVillage + offset);
        for (int post = -4; post < 4; ++post)
            street_lamp(on_ground(kVillage + vec2(post * 22, 0) + vec2(11.5F, -31.5F)));
    }

    void harbour() {
        const vec3 root(kVillage.x, kVillage.y - 50, 2);
        props_.stand(Form::box, root + vec3(0, -31, 0), {8, 66, 1}, Paint::wood, Pattern::planks);
        props_.stand(Form::box, root + vec3(6, -64, 0), {36, 8, 1}, Paint::wood, Pattern::planks);
        for (int pile = 1; pile < 7; ++pile) {
            for (const float x : {-4.5F, 4.5F})
                props_.stand(Form::box, root + vec3(x, 0.5F - 9 * float(pile), -6), {1, 1, 9}, Paint::bark);
        }
        for (const float x : {-10.5F, 22.5F}) street_lamp(root + vec3(x, -64.5F, 1));
        boat({root.x + 20, root.y - 46}, Paint::red, false);
        boat({root.x - 19, root.y - 36}, Paint::sky_blue, false);
        boat({root.x - 48, root.y - 92}, Paint::wood, true);
        boat({root.x + 84, root.y - 108}, Paint::red, true);
        boat({root.x + 44, root.y - 176}, Paint::slate, true);
    }

    void lighthouse() {
        vec3 foot = foundation(kLighthouse, {22, 22});
        constexpr int kBands = 5;
        constexpr float kBand = 11;
        const auto radius = [](int band) { return blend(9.0F, 5.5F, static_cast<float>(band) / kBands); };
        for (int band = 0; band < kBands; ++band, foot.z += kBand) {
            props_.cone(foot, radius(band), radius(band + 1), kBand,
                        band % 2 == 0 ? Paint::whitewash : Paint::red);
            if (band % 2 == 0)
                props_.stand(Form::box, foot + vec3(0, 1.3F - radius(band), 4), {2, 2, 3}, Paint::lit_window);
        }
        props_.cone(foot, 8.5F, 8.5F, 1, Paint::slate);
        props_.cone(foot + up(1), 4, 4, 7, Paint::lamp);
        constexpr int kPosts = 12;
        const auto around = [&](int post, float distance) {
            const float angle = 6.2832F * static_cast<float>(post) / kPosts;
            return foot + distance * vec3(std::cos(angle), std::sin(angle), 0);
        };
        for (int post = 0; post < kPosts; ++post) {
            props_.rod(around(post, 8), around(post, 8) + up(3.5F), 0.4F, Paint::slate);
            props_.rod(around(post, 8) + up(3.5F), around(post + 1, 8) + up(3.5F), 0.4F, Paint::slate);
            if (post % 2 == 0) props_.rod(around(post, 4.3F), around(post, 4.3F) + up(8), 0.5F, Paint::slate);
        }
        props_.cone(foot + up(8), 6.5F, 0.5F, 6, Paint::red);
        props_.rod(foot + up(13), foot + up(18), 0.72F, Paint::slate);
        house(kLighthouse + vec2(-22, 10), {18, 12}, 1, Paint::whitewash, Paint::slate);
        props_.claim(kLighthouse, 50);
    }

    void windmill() {
        const vec3 foot = foundation(kFarm, {18, 18});
        props_.cone(foot, 8, 5.5F, 28, Paint::whitewash);
        props_.cone(foot + up(28), 7, 0.5F, 8, Paint::tiles, Pattern::courses);
        props_.stand(Form::box, foot + vec3(0, -7, 0), {4, 2, 6}, Paint::wood);
        props_.stand(Form::box, foot + vec3(0, -6, 12), {2, 2, 3}, Paint::lit_window);
        const vec3 hub = foot + vec3(0, -9.5F, 27);
        props_.rod(hub, hub + vec3(0, 5, 0), 1.3F, Paint::bark);
        vec3 arm(0.82F, 0, 0.57F);
        for (int sail = 0; sail < 4; ++sail) {
            const vec3 next(-arm.z, 0, arm.x);
            for (int slat = 1; slat <= 5; ++slat) {
                const vec3 start = hub + next * static_cast<float>(slat);
                props_.rod(start + 6.0F * arm, start + 21.0F * arm, 0.6F, Paint::whitewash);
            }
            props_.rod(hub, hub + 22.0F * arm, 0.75F, Paint::bark);
            arm = next;
        }
        house(kFarm + vec2(30, 24), {22, 14}, 1, Paint::red, Paint::slate);
    }

private:
    vec3 on_ground(vec2 p) const { return {p, std::floor(terrain_.at(p).height)}; }

    template <class T, std::size_t N>
    T pick(const std::array<T, N>& choices) {
        return choices[static_cast<std::size_t>(dice_.roll(0, N))];
    }

    /// Levels the ground with a plinth, and returns the middle of its top.
    vec3 foundation(vec2 centre, vec2 size) {
        const vec2 range = terrain_.height_range(centre - size / 2.0F, centre + size / 2.0F);
        const float bottom = std::floor(range.x) - 1;
        const float top = std::ceil(blend(range.x, range.y, 0.7F));
        props_.stand(Form::box, {centre, bottom}, {size, top - bottom}, Paint::stone, Pattern::courses);
        props_.claim(centre, std::max(size.x, size.y) / 2);
        return {centre, top};
    }

    /// Builds a house if the place suits one.
    void plot(vec2 centre) {
        const Terrain::Sample ground = terrain_.at(centre);
        const bool outskirts = glm::distance(centre, kVillage) > dice_.roll(95, 160);
        if (outskirts || ground.height < 2 || ground.slope > 0.8F || ground.path_gap < 10 ||
            !props_.is_free(centre, 8))
            return;
        const vec2 size =
            pick(std::array{vec2(18, 12), vec2(14, 12), vec2(12, 16), vec2(20, 14), vec2(14, 16)});
        const Paint wall = pick(std::array{Paint::whitewash, Paint::whitewash, Paint::whitewash, Paint::ochre,
                                           Paint::rose, Paint::sky_blue});
        const int storeys = pick(std::array{1, 2, 2, 2, 3});
        house(centre, size, storeys, wall, dice_.roll() < 0.8F ? Paint::tiles : Paint::slate);
    }

    /// A row of windows on each of the four walls.
    void windows(vec3 floor, vec2 size, float height) {
        for (int along = 0; along < 2; ++along) {
            const int count = static_cast<int>(size[along] - 2) / 4;
            for (int i = 0; i < 2 * count; ++i) {
                vec3 place = floor + up(2);
                const int from_middle = i / 2 * 4 - (count - 1) * 2;
                place[along] += static_cast<float>(from_middle);
                place[1 - along] += (size[1 - along] / 2 - 0.5F) * (i % 2 == 0 ? 1.0F : -1.0F);
                vec3 pane(1.1F, 1.1F, height);
                pane[along] = 2;
                const Paint glass = dice_.roll() < 0.6F ? Paint::lit_window : Paint::dark_window;
                props_.stand(Form::box, place, pane, glass).shade = dice_.roll();
                // A frame and a mullion, too thin to show until cells are small.
                props_.stand(Form::box, place - up(0.3F), {pane.x + 0.5F, pane.y + 0.5F, 0.3F}, Paint::wood);
                vec3 bar(1.4F, 1.4F, height);
                bar[along] = 0.3F;
                props_.stand(Form::box, place, bar, Paint::wood);
            }
        }
    }

    void roof(vec3 eaves, vec2 size, Paint wall, Paint cover) {
        const int ridge = size.x >= size.y ? 0 : 1;
        const Form form = ridge == 0 ? Form::roof_x : Form::roof_y;
        const float rise = size[1 - ridge] / 2;
        vec3 outer(size + 1.9F, rise + 2);
        outer[1 - ridge] += 2.2F;
        props_.stand(form, eaves - up(1), outer, cover, Pattern::courses).shade = dice_.roll(0.3F, 0.7F);
        vec3 gable(size, rise - 1);
        gable[ridge] += 2.1F;
        gable[1 - ridge] -= 1.9F;
        props_.stand(form, eaves, gable, wall);
    }

    void house(vec2 centre, vec2 size, int storeys, Paint wall, Paint cover) {
        const vec3 foot = foundation(centre, size + 2.0F);
        const float height = kStorey * static_cast<float>(storeys) + 2;
        props_.stand(Form::box, foot, {size, height}, wall).shade = dice_.roll(0.2F, 0.9F);
        for (int storey = 0; storey < storeys; ++storey)
            windows(foot + up(kStorey * static_cast<float>(storey)), size, 3);
        const float door_x = static_cast<int>(size.x - 2) / 4 % 2 == 0 ? 2 : 0;  // In the place of a window.
        props_.stand(Form::box, foot + vec3(door_x, 0.5F - size.y / 2, 0), {2.6F, 1.8F, 5}, Paint::wood)
            .shade = 0.2F;
        roof(foot + up(height), size, wall, cover);
        props_.stand(Form::box, foot + vec3(3, 2, height), {2, 2, std::min(size.x, size.y) / 2 + 3},
                     Paint::stone, Pattern::courses);
    }

    void church(vec2 centre) {
        const vec2 nave_size(34, 16);
        const vec3 nave = foundation(centre + vec2(22, 2), nave_size + 2.0F);
        props_.stand(Form::box, nave, {nave_size, 15}, Paint::whitewash);
        windows(nave + up(2), nave_size, 7);
        roof(nave + up(15), nave_size, Paint::whitewash, Paint::slate);

        const vec2 tower_size(12, 12);
        const vec3 tower = foundation(centre, tower_size + 2.0F);
        props_.stand(Form::box, tower, {tower_size, 42}, Paint::whitewash);
        props_.stand(Form::box, tower + vec3(0, -5.5F, 0), {4, 1.8F, 8}, Paint::wood);
        for (const float height : {16.0F, 31.0F}) {
            props_.stand(Form::box, tower + up(height - 1), {tower_size + 2.0F, 1}, Paint::stone);
            windows(tower + up(height), tower_size, 6);
        }
        props_.stand(Form::box, tower + up(42), {tower_size + 2.0F, 1}, Paint::stone);
        props_.cone(tower + up(43), 7, 0.6F, 24, Paint::slate, Pattern::courses);
    }

    void street_lamp(vec3 foot) {
        props_.rod(foot, foot + up(7), 0.3F, Paint::slate);
        props_.stand(Form::box, foot + up(7), {1.2F, 1.2F, 2}, Paint::lamp);
        props_.cone(foot + up(9), 1.5F, 0.2F, 1, Paint::slate);
    }

    void boat(vec2 centre, Paint hull, bool under_sail) {
        const float length = under_sail ? 26 : 16;
        const vec3 keel(centre, -2);
        props_.stand(Form::ball, keel, {length, length / 3, 5}, hull);
        props_
            .stand(Form::ball, keel + up(3.6F), {length - 4, length / 3 - 2, 1.8F}, Paint::wood,
                   Pattern::planks)
            .shade = 0.8F;
        if (!under_sail) {
            props_.stand(Form::box, keel + vec3(-2, 0, 5), {4, 2, 3}, Paint::whitewash);
            return;
        }
        props_.stand(Form::roof_y, keel + vec3(0, 0.5F, 7), {20, 1, 22}, Paint::whitewash).shade = 0.9F;
        props_.rod(keel + vec3(0.5F, 0.5F, 4), keel + vec3(0.5F, 0.5F, 32), 0.65F, Paint::bark);
        props_.stand(Form::box, keel + vec3(3, 0.5F, 30), {4, 1, 2}, Paint::red);
    }

    const Terrain& terrain_;
    Props& props_;
    Dice dice_{7};
};

}  // namespace

void add_buildings(const Terrain& terrain, Props& props) {
    Mason mason(terrain, props);
    mason.village();
    mason.harbour();
    mason.lighthouse();
    mason.windmill();
}

}  // namespace voxstage::builtin
