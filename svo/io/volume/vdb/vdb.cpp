// Reads a grid of a .vdb file. This is the only file that includes OpenVDB, which takes long to compile.

#include <istream>

// OpenVDB's templates have static members that its library and this file must share. Were our copies hidden,
// like the rest of our symbols, initialize() would set them and then crash on the library's own.
#pragma GCC visibility push(default)
#include <openvdb/openvdb.h>
#pragma GCC visibility pop

#include <glm/matrix.hpp>

#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/volume/vdb_file.hpp"
#include "svo/scene/colour.hpp"
#include "svo/util/error.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

using GridTypes = openvdb::TypeList<openvdb::FloatGrid, openvdb::DoubleGrid, openvdb::Int32Grid,
                                    openvdb::Int64Grid, openvdb::BoolGrid, openvdb::MaskGrid,
                                    openvdb::Vec3SGrid, openvdb::Vec3DGrid, openvdb::Vec3IGrid>;

glm::ivec3 to_cell(const openvdb::Coord& coord) {
    return {coord.x(), coord.y(), coord.z()};
}

CellBox to_box(const openvdb::Coord& origin, openvdb::Index side) {
    const glm::ivec3 low = checked_position(to_cell(origin));
    return {low, low + static_cast<int>(side)};
}

struct BytesBuffer : std::streambuf {
    void start(std::string_view bytes) {
        char* begin = const_cast<char*>(bytes.data());  // Never written to.
        setg(begin, begin, begin + bytes.size());
    }
};

openvdb::GridBase::Ptr unpack_grid(const vdb::Grid& stored, std::uint32_t file_version) {
    vdb::check_tree(stored);
    openvdb::initialize();
    try {
        BytesBuffer buffer;
        std::istream stream(&buffer);
        stream.exceptions(std::ios::failbit | std::ios::badbit);
        openvdb::io::setVersion(stream, openvdb::VersionId(), file_version);
        openvdb::io::setDataCompression(stream, stored.compression);
        openvdb::GridBase::Ptr grid = openvdb::GridBase::createGrid(std::string(stored.type));
        grid->setSaveFloatAsHalf(stored.is_half);
        buffer.start(stored.transform);
        grid->readTransform(stream);
        buffer.start(stored.tree);
        grid->readTopology(stream);
        grid->readBuffers(stream);
        return grid;
    } catch (const openvdb::Exception& error) {
        throw failure("the file is damaged, says OpenVDB: {}", excerpt(error.what()));
    }
}

const vdb::Grid& choose_grid(const std::vector<vdb::Grid>& grids, const std::string& choice) {
    if (grids.empty()) throw failure("the file holds no grids");
    if (choice.empty()) return grids.front();
    std::string list;
    for (std::size_t i = 0; i < grids.size(); ++i) {
        if (grids[i].name == choice) return grids[i];
        list += fmt::format("{}{} \"{}\"", i > 0 ? ", " : "", i, excerpt(grids[i].name));
    }
    if (const auto index = parse_number<std::size_t>(choice); index && *index < grids.size())
        return grids[*index];
    throw wrong_call("--grid {}: no such grid; the file has {}", choice, list);
}

/// Decides which values of a grid are voxels, and of what colour.
class Classifier {
public:
    Classifier(const vdb::Grid& grid, double threshold)
        : class_(openvdb::GridBase::stringToGridClass(std::string(grid.grid_class))), threshold_(threshold) {
        const std::string name = lower_case(grid.name);
        holds_colours_ = name == "cd" || name.starts_with("colo");
    }

    bool is_fog() const { return class_ == openvdb::GRID_FOG_VOLUME; }

    template <class T>
    bool is_solid(const T& value, bool is_active) const {
        if constexpr (std::is_floating_point_v<T>) {
            if (class_ == openvdb::GRID_LEVEL_SET) return value <= 0;
            if (is_fog()) return is_active && value > threshold_;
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
    std::vector<FilePart> parts;  // The leaves, then the solid tiles.
    std::vector<const Leaf*> leaves;
    for (auto leaf = tree.cbeginLeaf(); leaf; ++leaf) {
        parts.push_back({to_box(leaf->origin(), Leaf::DIM), static_cast<std::uint32_t>(leaves.size())});
        leaves.push_back(leaf.getLeaf());
    }
    auto tile = tree.cbeginValueAll();
    for (tile.setMaxDepth(tile.getLeafDepth() - 1); tile; ++tile) {
        if (!classifier.is_solid(*tile, tile.isValueOn())) continue;
        parts.push_back({.box = to_box(tile.getCoord(), tile.getBoundingBox().dim().x()),
                         .colour = classifier.colour(*tile)});
    }

    const auto for_each_voxel = [&](const FilePart& part, const CellBox& window, auto visit) {
        const Leaf& leaf = *leaves[part.shape];
        (part.box & window).for_each_cell([&](glm::ivec3 cell) {
            const openvdb::Index at = Leaf::coordToOffset({cell.x, cell.y, cell.z});
            const auto& value = leaf.getValue(at);
            if (classifier.is_solid(value, leaf.isValueOn(at))) visit(cell, value);
        });
    };
    parallel_for(leaves.size(), [&](std::size_t i) {
        CellBox tight;
        for_each_voxel(parts[i], parts[i].box,
                       [&](glm::ivec3 cell, const auto&) { tight = tight | CellBox{cell, cell + 1}; });
        parts[i].box = tight;
    });
    const auto draw = [&](const FilePart& part, Canvas& canvas) {
        for_each_voxel(part, canvas.box(), [&](glm::ivec3 cell, const auto& value) {
            canvas.set(cell, classifier.colour(value));
        });
    };
    return import_parts(std::move(parts), draw, options, progress);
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

SceneData read_vdb(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    progress.report("reading", 0);
    const vdb::File file = vdb::parse_file(bytes);
    const vdb::Grid& stored = choose_grid(file.grids, options.grid);
    const openvdb::GridBase::Ptr grid = unpack_grid(stored, file.version);
    if (options.grid.empty() && file.grids.size() > 1) {
        progress.warn(
            fmt::format("showing the first of {} grids; --grid chooses another", file.grids.size()));
    }
    const Classifier classifier(stored, options.threshold);
    const bool has_densities =
        classifier.is_fog() && (grid->isType<openvdb::FloatGrid>() || grid->isType<openvdb::DoubleGrid>());
    if (!has_densities && options.threshold != LoadOptions().threshold)
        progress.warn("this grid is not a fog volume of reals, and ignores --threshold");
    SceneData scene;
    grid->apply<GridTypes>(
        [&](const auto& typed) { scene = import_tree(typed.tree(), classifier, options, progress); });

    if (grid->transform().isLinear()) {
        const glm::dmat4 world = world_from_corners(grid->transform());
        if (!std::isnormal(glm::determinant(world)))
            throw failure("the file is damaged in a grid's transform");
        scene.source_from_cells = world * scene.source_from_cells;
    } else {
        progress.warn("the grid's transform is not linear, so it is shown in index space");
    }
    return scene;
}

}  // namespace voxstage
