#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>

#include "svo/io/core/import.hpp"
#include "svo/util/raw_vector.hpp"

namespace voxstage {

/// Builds a scene from run-length coded grids, in a few bytes a voxel. The file runs through whole slices,
/// and the builder wants one region at a time. So a first reading finds the voxels' box, which places the
/// regions, and a second sorts the runs into a short code for each region. Very long runs stay whole, as
/// solids.
class RunList {
public:
    /// `axes` lists the grids' axes from the one that changes fastest. `read` is called twice.
    static SceneData import(glm::ivec3 axes, const std::function<void(RunList&)>& read,
                            const LoadOptions& options, Progress& progress);

    /// Starts a grid that fills `box`, over any earlier ones. `mirror_z` turns each cell's z into -1 - z.
    void start_grid(const CellBox& box, bool mirror_z = false);

    /// Gives the next `count` cells, which the grid must have, a colour or none.
    void add(std::uint64_t count, std::optional<Attribute> colour);

private:
    /// What falls into one region. For each rectangle of one colour, `code` has a varint of three flags and,
    /// above them, how many more cells it skips than the last one did, which in a sheet is few. The flags say
    /// which of these come next: a byte for a length other than 1, one for rows, and three for a new colour.
    struct Cube {
        glm::ivec3 low{0};
        RawVector<char> code;
        std::uint32_t end_of_last = 0;
        int last_skip = 0;
        Attribute colour;
    };

    struct Totals {
        CellBox bounds;
        std::size_t rectangles = 0;
        double pieces = 0;  // Of those that are cut up among the regions.
    };

    explicit RunList(glm::ivec3 axes) : axes_(axes) {}

    void add_rectangle(int length, int rows, Attribute colour);
    Cube& cube_at(glm::ivec3 region);
    void store(const CellBox& box, Attribute colour);
    void draw(const Cube& cube, Canvas& canvas) const;

    glm::ivec3 axes_;
    CellBox grid_;
    bool mirror_z_ = false;
    glm::ivec3 next_{0};  // The grid's next cell: its column, row and slice.

    Totals totals_;

    std::optional<glm::ivec3> origin_;  // The corner of a region, once the first reading has found one.
    std::vector<FilePart> parts_;       // Grid by grid. A shape is an index into `cubes_`.
    std::deque<Cube> cubes_;
    std::unordered_map<std::uint32_t, Cube*> cubes_of_grid_;  // By their regions' keys.
    Cube* last_cube_ = nullptr;
};

}  // namespace voxstage
