#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

/// The layout of a .vdb file. OpenVDB believes every length that it reads, so one wrong byte can cost it
/// gigabytes or crash it. It is therefore given only the grid that is wanted, and only after a walk over
/// that.
namespace voxstage::vdb {

/// Views into the file's bytes.
struct Grid {
    std::string_view name;
    std::string_view grid_class;  // Such as "level set" or "fog volume".
    std::string_view type;        // Such as "Tree_float_5_4_3".
    bool is_half = false;         // Its reals are stored in 16 bits.
    std::uint32_t compression = 0;
    std::string_view transform;
    std::string_view tree;      // The topology, then the leaves' values. Grids may share one.
    std::uint32_t version = 0;  // The file's.
};

struct File {
    std::uint32_t version = 0;
    std::vector<Grid> grids;  // In the file's order.
};

File parse_file(std::string_view bytes);

/// Throws Error unless the tree is of a known type, agrees with itself and would fit in memory.
void check_tree(const Grid& grid);

}  // namespace voxstage::vdb
