#include <numbers>

#include <glm/geometric.hpp>

#include "app/viewer/measure/inspection.hpp"
#include "app/viewer/ui/layout.hpp"
#include "app/viewer/ui/widgets.hpp"

namespace voxstage::viewer {
namespace {

constexpr int kCircleSegments = 48;
constexpr int kEdgeSegments = 12;

/// Draws lines in the scene's space over the picture, faintly where voxels hide them.
class WirePen {
public:
    WirePen(const SceneData& scene, const RenderSettings& view)
        : scene_(scene), view_(view), camera_(camera_rays<double>(view.camera, view.size)) {}

    void add_box(const Box& box) {
        for (int edge = 0; edge < 12; ++edge) {
            const int axis = edge / 4;
            glm::dvec3 start = box.low;
            glm::dvec3 along{0};
            along[axis] = (box.high[axis] - box.low[axis]) / kEdgeSegments;
            if (edge % 2 == 1) start[(axis + 1) % 3] = box.high[(axis + 1) % 3];
            if (edge % 4 >= 2) start[(axis + 2) % 3] = box.high[(axis + 2) % 3];
            for (int i = 0; i < kEdgeSegments; ++i) add(start + 1.0 * i * along, start + (i + 1.0) * along);
        }
    }

    /// A circle round each axis, and the one along which the eye's rays touch it.
    void add_sphere(const Sphere& sphere) {
        const glm::dmat3 axes(sphere.radius);
        for (int axis = 0; axis < 3; ++axis) add_circle(sphere.centre, axes[axis], axes[(axis + 1) % 3]);

        const glm::dvec3 to_eye = camera_.orthographic ? -camera_.forward : camera_.eye - sphere.centre;
        const double sine = camera_.orthographic ? 0 : sphere.radius / glm::length(to_eye);
        if (sine >= 1) return;
        const glm::dvec3 across = glm::normalize(glm::cross(to_eye, camera_.down));
        const double radius = sphere.radius * std::sqrt(1 - sine * sine);
        add_circle(sphere.centre + to_eye * (sine * sine), across * radius,
                   glm::normalize(glm::cross(to_eye, across)) * radius, true);
    }

    void draw(Colour colour) const {
        ImDrawList& list = *ImGui::GetBackgroundDrawList();
        const float width = std::max(em(0.13F), 1.0F);
        for (const Segment& line : segments_)  // A dark edge, so that it shows on any colour.
            list.AddLine(line.from, line.to, rgb(0, line.is_seen ? 170 : 60),
                         line.is_seen ? 2 * width : width);
        for (const Segment& line : segments_)
            list.AddLine(line.from, line.to, faded(colour, line.is_seen ? 255 : 130),
                         line.is_seen ? width : width / 2);
    }

private:
    struct Segment {
        ImVec2 from;
        ImVec2 to;
        bool is_seen;
    };

    /// In pixels of the picture. Nothing if it is behind the eye, or so far out that it is nearly so.
    std::optional<glm::dvec2> project(glm::dvec3 point) const {
        const glm::dvec3 offset = point - camera_.eye;
        const double depth = glm::dot(offset, camera_.forward);
        if (!camera_.orthographic && depth <= glm::length(offset) / 100) return std::nullopt;
        const double scale = camera_.pixel_width * camera_.pixel_width * (camera_.orthographic ? 1 : depth);
        return camera_.centre +
               glm::dvec2(glm::dot(offset, camera_.right), glm::dot(offset, camera_.down)) / scale;
    }

    bool is_seen(glm::dvec3 point, glm::dvec2 pixel) const {
        if (glm::clamp(pixel, glm::dvec2(0), glm::dvec2(view_.size)) != pixel) return false;
        const std::optional<PickedVoxel> voxel = pick(scene_, view_, pixel);
        // A cell's slack, for lines that lie on the surface.
        return !voxel || voxel->surface.t + 1 >= glm::distance(point, camera_.line(pixel).origin);
    }

    void add(glm::dvec3 from, glm::dvec3 to, bool always_seen = false) {
        const std::optional<glm::dvec2> start = project(from);
        const std::optional<glm::dvec2> end = project(to);
        if (!start || !end) return;
        const double unit = ImGui::GetIO().DisplaySize.x / static_cast<double>(view_.size.x);
        const glm::vec2 a = *start * unit;
        const glm::vec2 b = *end * unit;
        segments_.push_back(
            {{a.x, a.y}, {b.x, b.y}, always_seen || is_seen((from + to) / 2.0, (*start + *end) / 2.0)});
    }

    void add_circle(glm::dvec3 centre, glm::dvec3 x, glm::dvec3 y, bool always_seen = false) {
        const auto at = [&](int i) {
            const double angle = 2 * std::numbers::pi * i / kCircleSegments;
            return centre + x * std::cos(angle) + y * std::sin(angle);
        };
        for (int i = 0; i < kCircleSegments; ++i) add(at(i), at(i + 1), always_seen);
    }

    const SceneData& scene_;
    const RenderSettings& view_;
    Projection<double> camera_;
    std::vector<Segment> segments_;
};

}  // namespace

void draw_brush_outline(const Editing& editing, const Document& document, const RenderSettings& view,
                        glm::ivec2 pixel) {
    const BrushSettings& brush = editing.brush;
    const SceneData scene = document.data();
    const std::optional<glm::dvec3> centre =
        editing.stroke ? editing.stroke->centre_at(pixel, brush, *document.scene, view)
                       : aim(brush, scene, view, pixel);
    if (!centre) return;
    WirePen pen(scene, view);
    const Shape shape = brush.shape_at(*centre);
    if (brush.is_box) {
        pen.add_box(std::get<Box>(shape));
    } else {
        pen.add_sphere(std::get<Sphere>(shape));
    }
    constexpr std::array kToolColours{rgb(0xFFFFFF), colour::kProblem, colour::kWaiting};
    pen.draw(kToolColours[static_cast<int>(brush.tool)]);
}

}  // namespace voxstage::viewer
