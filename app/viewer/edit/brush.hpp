#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "svo/render/settings.hpp"
#include "svo/scene/scene_data.hpp"
#include "voxstage/scene.hpp"

namespace voxstage::viewer {

enum class Tool : std::uint8_t { fill, erase, paint };
inline constexpr std::array kToolNames{"Fill", "Erase", "Paint"};

struct BrushSettings {
    static constexpr double kLeastRadius = 0.5;  // One cell.
    static constexpr double kMostRadius = 1024;

    Tool tool = Tool::erase;
    bool is_box = false;
    double radius = 4;
    Attribute attribute{230, 80, 60};

    /// Goes to a larger radius, or a smaller, of the series 0.5, 1, 1.5, 2, 3, 4, 6, 8 and so on.
    void resize(int steps);
    /// Around the centre of a cell. A box's faces are those of its cells.
    Shape shape_at(glm::dvec3 centre) const;
};

/// Where the brush is when the cursor is on `pixel`: at the centre of the voxel there or, to fill, of the
/// cell in front of it.
std::optional<glm::dvec3> aim(const BrushSettings& brush, const SceneData& scene, const RenderSettings& view,
                              glm::ivec2 pixel);

/// One touch of the brush.
struct Dab {
    BrushSettings brush;
    glm::dvec3 centre;
    glm::dmat4 source_from_cells;  // Of the scene that it was aimed at.

    Scene applied_to(const Scene& scene) const;
};

/// A drag of the brush. It aims at the scene as it was when the drag began, so that it follows that surface,
/// and neither digs into its own hole nor builds on its own fill.
class BrushStroke {
public:
    explicit BrushStroke(std::shared_ptr<const Scene> scene) : start_(std::move(scene)) {}

    /// The dabs along the way to `pixel`. `view` is in the cells of `shown`.
    std::vector<Dab> move_to(glm::ivec2 pixel, const BrushSettings& brush, const Scene& shown,
                             const RenderSettings& view);
    /// Like aim(), in the cells of `shown`.
    std::optional<glm::dvec3> centre_at(glm::ivec2 pixel, const BrushSettings& brush, const Scene& shown,
                                        const RenderSettings& view) const;

private:
    std::shared_ptr<const Scene> start_;
    std::optional<glm::ivec2> pixel_;
    std::optional<glm::dvec3> last_dab_;
};

}  // namespace voxstage::viewer
