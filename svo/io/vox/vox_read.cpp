// Places the models of a MagicaVoxel file in the world, as its scene graph says.

#include <algorithm>

#include <glm/common.hpp>

#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/vox/vox_graph.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

using Record = glm::vec<4, std::uint8_t>;  // A voxel's x, y, z and palette index.

int offset_of(glm::ivec3 cell, glm::ivec3 strides) {
    return cell.x * strides.x + cell.y * strides.y + cell.z * strides.z;
}

/// A model in cubes of 32 cells, so that drawing a region need not go through all of its voxels.
class CutModel {
public:
    /// It holds its voxels in one of three forms, of which the last two can be cut without going through all.
    struct Piece {
        CellBox box;
        std::vector<Record> records;
        std::vector<std::uint8_t> grid;  // A palette index or 0 for each cell of the box.
        std::uint8_t solid_colour = 0;

        glm::ivec3 strides() const { return {1, box.size().x, box.size().x * box.size().y}; }
    };

    CutModel() = default;
    explicit CutModel(const vox::Model& model) {
        for (std::size_t at = 0; at < model.voxels.size(); at += sizeof(Record)) {
            const auto record = load_value<Record>(&model.voxels[at]);
            const glm::ivec3 cell(record);
            if (record.w == 0 || !glm::all(glm::lessThan(cell, model.size))) continue;
            Piece& piece = piece_of(cell >> kShift);
            piece.box = piece.box | CellBox{cell, cell + 1};
            piece.records.push_back(record);
        }
        for (Piece& piece : pieces_) {
            box_ = box_ | piece.box;
            choose_form(piece);
        }
    }

    /// Of its voxels.
    const CellBox& box() const { return box_; }

    /// Calls `visit(piece, what its box has of the window)` for those that reach it.
    template <class Visit>
    void for_each_piece(CellBox window, Visit visit) const {
        window = window & box_;
        CellBox{window.low >> kShift, ((window.high - 1) >> kShift) + 1}.for_each_cell([&](glm::ivec3 cube) {
            if (index_of(cube) >= numbers_.size() || numbers_[index_of(cube)] == 0) return;
            const Piece& piece = pieces_[numbers_[index_of(cube)] - 1];
            if (const CellBox inside = piece.box & window; !inside.empty()) visit(piece, inside);
        });
    }

private:
    static constexpr int kShift = 5;
    static constexpr int kCubesPerSide = vox::kMaxModelSide >> kShift;

    static std::size_t index_of(glm::ivec3 cube) {
        return cube.x + kCubesPerSide * (cube.y + kCubesPerSide * cube.z);
    }

    static void choose_form(Piece& piece) {
        const auto cells = static_cast<std::size_t>(piece.box.volume());
        if (2 * piece.records.size() < cells) return;
        piece.grid.resize(cells);
        const glm::ivec3 strides = piece.strides();
        for (const Record record : std::exchange(piece.records, {}))
            piece.grid[offset_of(glm::ivec3(record) - piece.box.low, strides)] = record.w;
        if (std::ranges::count(piece.grid, piece.grid[0]) == std::ssize(piece.grid))
            piece.solid_colour = std::exchange(piece.grid, {})[0];
    }

    Piece& piece_of(glm::ivec3 cube) {
        if (index_of(cube) >= numbers_.size()) numbers_.resize(index_of(cube) + 1);
        std::uint16_t& number = numbers_[index_of(cube)];
        if (number == 0) {
            pieces_.emplace_back();
            number = static_cast<std::uint16_t>(pieces_.size());
        }
        return pieces_[number - 1];
    }

    CellBox box_;
    std::vector<Piece> pieces_;
    std::vector<std::uint16_t> numbers_;  // Of each cube's piece, from 1.
};

/// The cells that those of `box` are turned to.
CellBox rotate_cells(const vox::Rotation& rotation, const CellBox& box) {
    const glm::ivec3 first = rotation * box.low;
    const glm::ivec3 last = rotation * (box.high - 1);
    return {glm::min(first, last), glm::max(first, last) + 1};
}

/// Makes parts of instances, and draws them. A part's shape is a model with a rotation.
class VoxShapes {
public:
    VoxShapes(const vox::File& file, const std::array<Attribute, 256>& palette)
        : models_(file.models.size()), palette_(palette) {
        parallel_for(models_.size(),
                     [&](std::size_t model) { models_[model] = CutModel(file.models[model]); });
    }

    void add_part(const vox::Instance& instance, std::vector<FilePart>& parts) {
        const CutModel& model = models_[instance.model];
        if (model.box().empty()) return;
        const glm::ivec3 axes = instance.rotation * glm::ivec3(1, 2, 3);  // Tells all rotations apart.
        const auto [entry, is_new] =
            numbers_.try_emplace({instance.model, {axes.x, axes.y, axes.z}}, shapes_.size());
        if (is_new)
            shapes_.push_back({&model, instance.rotation, rotate_cells(instance.rotation, model.box())});
        parts.push_back({shapes_[entry->second].box + instance.origin, entry->second});
    }

    PartSurvey survey(const FilePart& part, const CellBox& window) const {
        double voxels = 0;
        FilePart solid;
        bool is_one_colour = true;
        for_each_piece(part, window, [&](const CutModel::Piece& piece, const CellBox& cells, glm::ivec3) {
            const Attribute colour = palette_[piece.solid_colour];
            is_one_colour &= piece.solid_colour != 0 && (solid.box.empty() || colour == solid.colour);
            solid = {.box = solid.box | cells, .colour = colour};
            voxels += piece.records.empty() ? cells.volume() : static_cast<double>(piece.records.size());
        });
        return {is_one_colour && voxels == solid.box.volume() ? solid : part, voxels};
    }

    void draw(const FilePart& part, Canvas& canvas) const {
        const vox::Rotation rotation = shapes_[part.shape].rotation;
        const auto draw_piece = [&](const CutModel::Piece& piece, const CellBox& cells, glm::ivec3 origin) {
            if (piece.solid_colour != 0) canvas.fill(cells, palette_[piece.solid_colour]);
            for (const Record record : piece.records)
                canvas.set(origin + rotation * glm::ivec3(record), palette_[record.w]);
            if (piece.grid.empty()) return;
            const glm::ivec3 first = origin + rotation * piece.box.low;
            const glm::ivec3 strides = rotation * piece.strides();
            cells.for_each_cell([&](glm::ivec3 cell) {
                const std::uint8_t colour = piece.grid[offset_of(cell - first, strides)];
                if (colour != 0) canvas.set(cell, palette_[colour]);
            });
        };
        for_each_piece(part, canvas.box(), draw_piece);
    }

private:
    struct TurnedModel {
        const CutModel* model;
        vox::Rotation rotation;
        CellBox box;  // With the model's voxel (0, 0, 0) in the cell of that name.
    };

    /// Calls `visit(piece, what its box has of the window, the instance's origin)`, all in the world.
    template <class Visit>
    void for_each_piece(const FilePart& part, const CellBox& window, Visit visit) const {
        const TurnedModel& shape = shapes_[part.shape];
        const glm::ivec3 origin = part.box.low - shape.box.low;
        vox::Rotation back;
        for (int i = 0; i < 9; ++i) back[i / 3][i % 3] = shape.rotation[i % 3][i / 3];
        shape.model->for_each_piece(rotate_cells(back, window + -origin),
                                    [&](const CutModel::Piece& piece, const CellBox& inside) {
                                        visit(piece, rotate_cells(shape.rotation, inside) + origin, origin);
                                    });
    }

    std::vector<CutModel> models_;
    std::array<Attribute, 256> palette_;
    std::vector<TurnedModel> shapes_;
    std::map<std::pair<std::size_t, std::array<int, 3>>, std::uint32_t> numbers_;  // Of the shapes.
};

/// `starts` has the first of each run of equal frames, and then the number of frames.
SceneData draw_frames(const vox::Graph& graph, std::span<const int> starts, VoxShapes shapes,
                      const LoadOptions& options, Progress& progress) {
    std::vector<PartFrames> frames(starts.size() - 1);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        frames[i].count = starts[i + 1] - starts[i];
        graph.for_each_instance(
            starts[i], [&](const vox::Instance& instance) { shapes.add_part(instance, frames[i].parts); });
    }
    return import_frames(
        std::move(frames),
        {std::bind_front(&VoxShapes::draw, &shapes), std::bind_front(&VoxShapes::survey, &shapes)}, options,
        progress);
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
    if (file.clashing_keys > 0) {
        progress.warn(
            fmt::format("keys for a frame that their node has a key for are left out: the file has {}",
                        file.clashing_keys));
    }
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
    const bool all_frames = options.animate || options.scene_frame;
    const vox::File file = vox::parse_file(bytes, all_frames);
    const vox::Graph graph(file);
    std::vector<int> starts = all_frames ? graph.changing_frames() : std::vector{0};
    starts.push_back(all_frames ? static_cast<int>(graph.frame_count()) : 1);

    std::vector<Material> materials{Material{}};
    std::array<Attribute, 256> palette = file.colours;
    std::array<Material, 256> chosen = vox::with_clouds_joined(file.materials);
    for (const auto& [entry, material] : options.materials) {
        if (const int* index = std::get_if<int>(&entry)) chosen.at(*index) = material;
    }
    for (int index = 1; index < 256; ++index)
        palette[index].material = intern_material(materials, chosen[index]);
    SceneData scene = draw_frames(graph, starts, {file, palette}, options, progress);
    scene.materials = std::move(materials);
    scene.cameras = vox::parse_cameras(file, scene);
    scene.look = vox::parse_look(file.settings, scene);
    if (!all_frames && graph.frame_count() > 1) {
        progress.warn(
            fmt::format("the animation is left out: this is the first of its {} frames; "
                        "--animate keeps them all, and --scene-frame chooses one",
                        graph.frame_count()));
    }
    warn_of_omissions(file, progress);
    return scene;
}

}  // namespace voxstage
