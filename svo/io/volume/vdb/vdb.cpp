// Reads a grid of a .vdb file. This is the only file that includes OpenVDB, which takes long to compile.

#include <fstream>

// OpenVDB's templates have static members that its library and this file must share. Were our copies hidden,
// like the rest of our symbols, initialize() would set them and then crash on the library's own.
#pragma GCC visibility push(default)
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#pragma GCC visibility pop

#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/core/text.hpp"
#include "svo/scene/colour.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

using GridTypes = openvdb::TypeList<openvdb::FloatGrid, openvdb::DoubleGrid, openvdb::Int32Grid,
                                    openvdb::Int64Grid, openvdb::BoolGrid, openvdb::MaskGrid,
                                    openvdb::Vec3SGrid, openvdb::Vec3DGrid, openvdb::Vec3IGrid>;

glm::ivec3 to_cell(const openvdb::Coord& coord) {
    return {coord.x(), coord.y(), coord.z()};
}

Box to_box(const openvdb::Coord& origin, openvdb::Index side) {
    const glm::ivec3 low = checked_position(to_cell(origin));
    return {low, low + static_cast<int>(side)};
}

/// In the file's order, which io::File does not keep.
openvdb::GridPtrVec read_grids(const std::filesystem::path& path) {
    openvdb::initialize();
    try {
        std::ifstream file;
        file.exceptions(std::ios::failbit | std::ios::badbit);  // OpenVDB would read on past the end.
        file.open(path, std::ios::binary);
        return *openvdb::io::Stream(file, /*delayLoad=*/false).getGrids();
    } catch (const std::ios::failure&) {
        throw failure("the file ends early: it is cut short or damaged");
    } catch (const std::exception& error) {
        throw failure("OpenVDB cannot read it: {}", excerpt(error.what()));
    }
}

const openvdb::GridBase& choose_grid(const openvdb::GridPtrVec& grids, const std::string& choice) {
    if (grids.empty()) throw failure("the file holds no grids");
    if (choice.empty()) return *grids.front();
    std::string list;
    for (std::size_t i = 0; i < grids.size(); ++i) {
        if (grids[i]->getName() == choice) return *grids[i];
        list += fmt::format("{}{} \"{}\"", i > 0 ? ", " : "", i, excerpt(grids[i]->getName()));
    }
    if (const auto index = parse_number<std::size_t>(choice); index && *index < grids.size())
        return *grids[*index];
    throw wrong_call("--grid {}: no such grid; the file has {}", choice, list);
}

/// Decides which values of a grid are voxels, and of what colour.
class Classifier {
public:
    Classifier(const openvdb::GridBase& grid, double threshold)
        : class_(grid.getGridClass()), threshold_(threshold) {
        const std::string name = lower_case(grid.getName());
        holds_colours_ = name == "cd" || name.starts_with("colo");
    }

    template <class T>
    bool is_solid(const T& value, bool is_active) const {
        if constexpr (std::is_floating_point_v<T>) {
            if (class_ == openvdb::GRID_LEVEL_SET) return value <= 0;
            if (class_ == openvdb::GRID_FOG_VOLUME) return is_active && value > threshold_;
        }
        return is_active;
    }

    template <class T>
    Attribute colour(const T& value) const {
        if constexpr (openvdb::VecTraits<T>::IsVec) {
            if (holds_colours_) return {to_srgb(value.x()), to_srgb(value.y()), to_srgb(value.z())};
        }
        return {};
    }

private:
    static std::uint8_t to_srgb(double linear) {
        const double encoded = linear_to_srgb(static_cast<float>(linear));
        return static_cast<std::uint8_t>(std::lround(255 * std::fmin(std::fmax(encoded, 0), 1)));
    }

    openvdb::GridClass class_;
    double threshold_;
    bool holds_colours_;
};

template <class Tree>
SceneData import_tree(const Tree& tree, const Classifier& classifier, const LoadOptions& options,
                      Progress& progress) {
    using Leaf = typename Tree::LeafNodeType;
    std::vector<Box> boxes;  // The solid tiles, then the leaves.
    std::vector<Attribute> tile_colours;
    double tile_voxels = 0;
    auto tile = tree.cbeginValueAll();
    for (tile.setMaxDepth(tile.getLeafDepth() - 1); tile; ++tile) {
        if (!classifier.is_solid(*tile, tile.isValueOn())) continue;
        boxes.push_back(to_box(tile.getCoord(), tile.getBoundingBox().dim().x()));
        tile_colours.push_back(classifier.colour(*tile));
        tile_voxels += boxes.back().volume();
    }
    require_room_for_voxels(tile_voxels, tile_voxels / 64, 0);
    std::vector<const Leaf*> leaves;
    for (auto leaf = tree.cbeginLeaf(); leaf; ++leaf) {
        leaves.push_back(leaf.getLeaf());
        boxes.push_back(to_box(leaf->origin(), Leaf::DIM));
    }

    const auto draw = [&](std::size_t part, Canvas& canvas) {
        if (part < tile_colours.size()) return canvas.fill(boxes[part], tile_colours[part]);
        const Leaf& leaf = *leaves[part - tile_colours.size()];
        (boxes[part] & canvas.box()).for_each_cell([&](glm::ivec3 cell) {
            const openvdb::Index at = Leaf::coordToOffset({cell.x, cell.y, cell.z});
            const auto& value = leaf.getValue(at);
            if (classifier.is_solid(value, leaf.isValueOn(at))) canvas.set(cell, classifier.colour(value));
        });
    };
    return import_parts(boxes, draw, options, progress);
}

/// OpenVDB puts a voxel's centre, not its corner, at its index.
glm::dmat4 world_from_corners(const openvdb::math::Transform& transform) {
    const auto place = [&](glm::dvec3 corner) {
        const openvdb::Vec3d point =
            transform.indexToWorld(openvdb::Vec3d(corner.x - 0.5, corner.y - 0.5, corner.z - 0.5));
        return glm::dvec4(point.x(), point.y(), point.z(), 1);
    };
    const glm::dvec4 origin = place({0, 0, 0});
    return {place({1, 0, 0}) - origin, place({0, 1, 0}) - origin, place({0, 0, 1}) - origin, origin};
}

}  // namespace

SceneData read_vdb(const std::filesystem::path& path, const LoadOptions& options, Progress& progress) {
    progress.report("reading", 0);
    const openvdb::GridPtrVec grids = read_grids(path);
    const openvdb::GridBase& grid = choose_grid(grids, options.grid);
    if (options.grid.empty() && grids.size() > 1) {
        progress.warn(fmt::format("showing the first of {} grids; --grid chooses another", grids.size()));
    }
    const Classifier classifier(grid, options.threshold);
    SceneData scene;
    const auto import = [&](const auto& typed) {
        scene = import_tree(typed.tree(), classifier, options, progress);
    };
    if (!grid.apply<GridTypes>(import))
        throw failure("grids of {} are not supported", excerpt(grid.valueType()));

    if (grid.transform().isLinear()) {
        scene.source_from_cells = world_from_corners(grid.transform()) * scene.source_from_cells;
    } else {
        progress.warn("the grid's transform is not linear, so it is shown in index space");
    }
    return scene;
}

}  // namespace voxstage
