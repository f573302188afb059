// Places the models of a MagicaVoxel file in the world, as its scene graph says.

#include <bitset>

#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/vox/vox_file.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

using Rotation = glm::mat<3, 3, int>;

struct Instance {
    std::size_t model;
    Rotation rotation;
    glm::ivec3 origin;  // The cell that the model's voxel (0, 0, 0) fills.

    glm::ivec3 place(glm::ivec3 cell) const { return origin + rotation * cell; }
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
        if (found == file_.nodes.end()) throw failure("the scene graph refers to a missing node, {}", id);
        if (std::find(ancestors_.begin(), ancestors_.end(), id) != ancestors_.end()) {
            throw failure("the scene graph has a cycle through node {}", id);
        }
        if (ancestors_.size() == kMaxNesting) throw failure("the scene graph is over {} deep", kMaxNesting);
        if (++visits_ > kMaxVisits) throw failure("the scene graph unfolds to over {} nodes", kMaxVisits);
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
            throw failure("the scene graph refers to a missing model, {}", index);
        }
        const vox::Model& model = file_.models[index];
        // A voxel's centre is turned, not its corner, about a pivot that is rounded down.
        const glm::dvec3 first_centre = 0.5 - glm::dvec3(model.size / 2);
        const glm::ivec3 origin = checked_position(glm::floor(world_from_node * glm::dvec4(first_centre, 1)));
        instances_.push_back({std::size_t(index), Rotation(glm::dmat3(world_from_node)), origin});
    }

    const vox::File& file_;
    std::vector<std::int32_t> ancestors_;
    std::vector<Instance> instances_;
    std::size_t visits_ = 0;
};

using Record = glm::vec<4, std::uint8_t>;  // A voxel's x, y, z and palette index.

/// The voxels of a model that lie in one small cube, so that drawing a region need not go through them all.
struct Piece {
    CellBox box;
    std::vector<Record> records;
    std::bitset<8 * 8 * 8> blocks;  // Which 4x4x4 blocks have voxels, to estimate memory.
};

/// Numbers the cubes of side 2^shift within a cube that is eight times as wide.
int cube_number(glm::ivec3 cell, int shift) {
    const glm::ivec3 cube = (cell >> shift) & 7;
    return cube.x + 8 * cube.y + 64 * cube.z;
}

std::vector<Piece> cut_into_pieces(const vox::Model& model) {
    std::array<std::uint16_t, 8 * 8 * 8> numbers{};  // Of each cube's piece, from 1.
    std::vector<Piece> pieces;
    for (std::size_t at = 0; at < model.voxels.size(); at += sizeof(Record)) {
        const auto record = load_value<Record>(&model.voxels[at]);
        const glm::ivec3 cell(record);
        if (record.w == 0 || !glm::all(glm::lessThan(cell, model.size))) continue;
        std::uint16_t& number = numbers[cube_number(cell, 5)];
        if (number == 0) {
            pieces.emplace_back();
            number = static_cast<std::uint16_t>(pieces.size());
        }
        Piece& piece = pieces[number - 1];
        piece.box = piece.box | CellBox{cell, cell + 1};
        piece.records.push_back(record);
        piece.blocks.set(cube_number(cell, 2));
    }
    return pieces;
}

SceneData draw_instances(const vox::File& file, const std::array<Attribute, 256>& palette,
                         const LoadOptions& options, Progress& progress) {
    constexpr std::size_t kMaxParts = 1 << 22;
    const std::vector<Instance> instances = GraphWalk(file).instances();
    std::vector<std::vector<Piece>> pieces(file.models.size());
    parallel_for(pieces.size(),
                 [&](std::size_t model) { pieces[model] = cut_into_pieces(file.models[model]); });

    std::size_t part_count = 0;
    for (const Instance& instance : instances) part_count += pieces[instance.model].size();
    if (part_count > kMaxParts) throw failure("{} instances of these models is too many", instances.size());

    std::vector<std::pair<const Instance*, const Piece*>> parts;
    std::vector<CellBox> boxes;
    double voxels = 0;
    double blocks = 0;
    for (const Instance& instance : instances) {
        for (const Piece& piece : pieces[instance.model]) {
            const glm::ivec3 first = instance.place(piece.box.low);
            const glm::ivec3 last = instance.place(piece.box.high - 1);
            boxes.push_back({glm::min(first, last), glm::max(first, last) + 1});
            parts.emplace_back(&instance, &piece);
            voxels += static_cast<double>(piece.records.size());
            blocks += static_cast<double>(piece.blocks.count());
        }
    }
    refuse_endless_overlap(bounds_of(boxes), voxels);
    require_room_for_voxels(voxels, blocks, 1);

    const auto draw = [&](std::size_t part, Canvas& canvas) {
        const auto [instance, piece] = parts[part];
        for (const Record record : piece->records) canvas.set(instance->place(record), palette[record.w]);
    };
    return import_parts(boxes, draw, options, progress);
}

void warn_of_omissions(const vox::File& file, Progress& progress) {
    std::size_t outside = 0;
    int highest_colour = 0;
    for (const vox::Model& model : file.models) {
        for (std::size_t at = 0; at < model.voxels.size(); at += sizeof(Record)) {
            const auto record = load_value<Record>(&model.voxels[at]);
            outside += glm::all(glm::lessThan(glm::ivec3(record), model.size)) ? 0 : 1;
            highest_colour = std::max<int>(highest_colour, record.w);
        }
    }
    if (file.is_animated) progress.warn("the animation is left out: this is its first frame");
    if (outside > 0)
        progress.warn(
            fmt::format("voxels outside their model's size are left out: the file has {}", outside));
    if (highest_colour > file.last_colour) {
        progress.warn(fmt::format(
            "the palette ends at colour {}, and voxels use up to {}: those have the default palette's",
            file.last_colour, highest_colour));
    }
    if (file.unread_bytes > 0)
        progress.warn(fmt::format("the {} bytes after the MAIN chunk are left out", file.unread_bytes));
}

}  // namespace

SceneData read_vox(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    const vox::File file = vox::parse_file(bytes);
    std::vector<Material> materials{Material{}};
    std::array<Attribute, 256> palette = file.colours;
    for (int index = 1; index < 256; ++index) {
        palette[index].material = intern_material(materials, file.materials[index]);
    }
    SceneData scene = draw_instances(file, palette, options, progress);
    scene.materials = std::move(materials);
    scene.cameras = vox::parse_cameras(file, scene);
    warn_of_omissions(file, progress);
    return scene;
}

}  // namespace voxstage
