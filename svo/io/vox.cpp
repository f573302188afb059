// Places the models of a MagicaVoxel file in the world, as its scene graph says.

#include <cmath>
#include <numbers>

#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include "svo/io/import.hpp"
#include "svo/io/vox_file.hpp"
#include "svo/io/voxel_formats.hpp"

namespace voxstage {
namespace {

using Rotation = glm::mat<3, 3, int>;

struct Instance {
    const vox::Model* model;
    Rotation rotation;
    glm::ivec3 origin;  // The cell that the model's voxel (0, 0, 0) fills.
};

/// Lists the visible instances of a scene graph, in drawing order.
class GraphWalk {
public:
    explicit GraphWalk(const vox::File& file) : file_(file) {}

    std::vector<Instance> instances() && {
        if (!file_.nodes.empty()) {
            visit(0, glm::dmat4(1));
        } else if (!file_.models.empty()) {
            place(0, glm::dmat4(1));  // Any further models are frames of an animation.
        }
        return std::move(instances_);
    }

private:
    // Groups may share children, so a small file can describe more instances than any machine holds.
    static constexpr std::size_t kMaxVisits = 1 << 20;
    static constexpr std::size_t kMaxNesting = 256;

    bool is_hidden(const vox::Node& node) const {
        const auto layer = file_.layer_hidden.find(node.layer);
        return node.hidden || (layer != file_.layer_hidden.end() && layer->second);
    }

    void visit(std::int32_t id, const glm::dmat4& world_from_parent) {
        const auto found = file_.nodes.find(id);
        if (found == file_.nodes.end()) throw Error("the scene graph refers to a missing node, {}", id);
        if (std::find(ancestors_.begin(), ancestors_.end(), id) != ancestors_.end()) {
            throw Error("the scene graph has a cycle through node {}", id);
        }
        if (ancestors_.size() == kMaxNesting) throw Error("the scene graph is over {} deep", kMaxNesting);
        if (++visits_ > kMaxVisits) throw Error("the scene graph unfolds to over {} nodes", kMaxVisits);
        const vox::Node& node = found->second;
        if (is_hidden(node)) return;

        const glm::dmat4 world_from_node = world_from_parent * node.parent_from_node;
        for (const std::int32_t model : node.models) place(model, world_from_node);
        ancestors_.push_back(id);
        for (const std::int32_t child : node.children) visit(child, world_from_node);
        ancestors_.pop_back();
    }

    void place(std::int32_t index, const glm::dmat4& world_from_node) {
        if (index < 0 || index >= std::ssize(file_.models)) {
            throw Error("the scene graph refers to a missing model, {}", index);
        }
        const vox::Model& model = file_.models[index];
        // A voxel's centre is turned, not its corner, about a pivot that is rounded down.
        const glm::dvec3 first_centre = 0.5 - glm::dvec3(model.size / 2);
        const glm::dvec3 origin = glm::floor(world_from_node * glm::dvec4(first_centre, 1));
        if (!glm::all(glm::lessThan(glm::abs(origin), glm::dvec3(kMaxCoordinate)))) {
            throw Error("model {} lies over {} cells from the origin", index, kMaxCoordinate);
        }
        instances_.push_back({&model, Rotation(glm::dmat3(world_from_node)), origin});
    }

    const vox::File& file_;
    std::vector<std::int32_t> ancestors_;
    std::vector<Instance> instances_;
    std::size_t visits_ = 0;
};

/// A camera orbits its focus: at zero angles it looks along +Y, and a negative pitch looks down.
SceneCamera to_camera(const vox::Dict& properties, const glm::dmat4& cells_from_source) {
    const glm::dvec3 angle = properties.vector("_angle") * (std::numbers::pi / 180);
    const double pitch = angle.x;
    const double yaw = angle.y;
    const glm::dvec3 forward(std::sin(yaw) * std::cos(pitch), std::cos(yaw) * std::cos(pitch),
                             std::sin(pitch));
    const glm::dvec3 focus = properties.vector("_focus");
    const double radius = properties.number("_radius");

    SceneCamera camera;
    camera.eye = cells_from_source * glm::dvec4(focus - radius * forward, 1);
    camera.target = cells_from_source * glm::dvec4(focus, 1);
    camera.fov_degrees = std::clamp(properties.number("_fov", 45), 1.0, 170.0);
    if (properties.text("_mode") == "orth" || properties.text("_mode") == "iso") {
        camera.ortho_height = 2 * radius * std::tan(camera.fov_degrees * std::numbers::pi / 360);
    }
    return camera;
}

/// Whether the line of sight meets the scene's box. Unused slots have a radius of 0 or 1, and do not count.
bool looks_at(const SceneCamera& camera, glm::dvec3 size) {
    const glm::dvec3 sight = camera.target - camera.eye;
    const double radius = glm::length(sight);
    if (!(radius > 1.001 && radius < kMaxCoordinate)) return false;
    const glm::dvec3 t_low = (-0.5 - camera.eye) / sight;
    const glm::dvec3 t_high = (size + 0.5 - camera.eye) / sight;
    const glm::dvec3 enter = glm::min(t_low, t_high);
    const glm::dvec3 leave = glm::max(t_low, t_high);
    return std::max({enter.x, enter.y, enter.z, 0.0}) <= std::min({leave.x, leave.y, leave.z});
}

void add_cameras(const vox::File& file, Scene& scene) {
    const glm::dmat4 cells_from_source = glm::inverse(scene.source_from_cells);
    for (std::size_t slot = 0; slot < file.cameras.size(); ++slot) {
        SceneCamera camera = to_camera(file.cameras[slot], cells_from_source);
        camera.name = fmt::format("Camera {}", slot);
        if (looks_at(camera, scene.tree.size())) scene.cameras.push_back(std::move(camera));
    }
}

}  // namespace

Scene read_vox(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    const vox::File file = vox::parse_file(bytes);
    std::vector<Material> materials{Material{}};
    std::array<Attribute, 256> palette = file.colours;
    for (int index = 1; index < 256; ++index) {
        palette[index].material = intern_material(materials, file.materials[index]);
    }

    std::vector<Voxel> voxels;
    for (const Instance& instance : GraphWalk(file).instances()) {
        const std::string_view records = instance.model->voxels;
        for (std::size_t at = 0; at < records.size(); at += 4) {
            const auto [x, y, z, index] = load_value<std::array<std::uint8_t, 4>>(&records[at]);
            const glm::ivec3 cell(x, y, z);
            if (index == 0 || !glm::all(glm::lessThan(cell, instance.model->size))) continue;
            voxels.push_back({instance.origin + instance.rotation * cell, palette[index]});
        }
    }
    Scene scene = import_voxels(std::move(voxels), options, progress);
    scene.materials = std::move(materials);
    add_cameras(file, scene);
    return scene;
}

}  // namespace voxstage
