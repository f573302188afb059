#pragma once

#include <vector>

#include <glm/geometric.hpp>

#include "svo/build/builtin/figure.hpp"
#include "svo/build/builtin/island_terrain.hpp"

namespace voxstage::builtin {

/// What stands on the island. Later figures are drawn over earlier ones.
class Props {
public:
    std::vector<Figure> figures;

    // The reference that these return is good until the next figure is added.

    /// A figure that stands on `foot`, the middle of its base.
    Figure& stand(Form form, glm::vec3 foot, glm::vec3 size, Paint paint, Pattern pattern = Pattern::plain) {
        return figures.emplace_back(
            Figure{form, foot + glm::vec3(0, 0, size.z / 2), size / 2.0F, paint, pattern});
    }

    Figure& cone(glm::vec3 foot, float radius, float top_radius, float height, Paint paint,
                 Pattern pattern = Pattern::plain) {
        Figure& figure = stand(Form::cone, foot, {2 * radius, 2 * radius, height}, paint, pattern);
        figure.taper = top_radius / radius;
        return figure;
    }

    Figure& rod(glm::vec3 from, glm::vec3 to, float radius, Paint paint) {
        return figures.emplace_back(Figure{.form = Form::rod,
                                           .centre = (from + to) / 2.0F,
                                           .half = (to - from) / 2.0F,
                                           .paint = paint,
                                           .taper = radius});
    }

    /// Keeps trees and later buildings out of a circle.
    void claim(glm::vec2 centre, float radius) { claims_.emplace_back(centre, radius); }

    bool is_free(glm::vec2 centre, float radius) const {
        for (const glm::vec3 claim : claims_) {
            if (glm::distance(centre, glm::vec2(claim)) < radius + claim.z) return false;
        }
        return true;
    }

private:
    std::vector<glm::vec3> claims_;
};

void add_buildings(const Terrain& terrain, Props& props);
void add_plants(const Terrain& terrain, Props& props);

}  // namespace voxstage::builtin
