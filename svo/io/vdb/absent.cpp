// Takes the place of vdb.cpp in a build without OpenVDB.

#include "svo/io/voxel_formats.hpp"

namespace voxstage {

Scene read_vdb(const std::filesystem::path& /*path*/, const LoadOptions& /*options*/,
               Progress& /*progress*/) {
    throw Error(
        "this build cannot read .vdb files; install OpenVDB and configure with -DVOXSTAGE_OPENVDB=ON");
}

}  // namespace voxstage
