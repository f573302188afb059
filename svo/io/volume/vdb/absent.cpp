// Takes the place of vdb.cpp in a build without OpenVDB.

#include "svo/io/core/formats.hpp"
#include "svo/util/error.hpp"

namespace voxstage {

SceneData read_vdb(std::string_view /*bytes*/, const LoadOptions& /*options*/, Progress& /*progress*/) {
    throw failure(
        "this build cannot read .vdb files; install OpenVDB and configure with -DVOXSTAGE_OPENVDB=ON");
}

}  // namespace voxstage
