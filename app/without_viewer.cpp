// Stands in for app/viewer in a build without the window.

#include "app/viewer/viewer.hpp"
#include "svo/util/error.hpp"

namespace voxstage {

void run_viewer(const ViewerOptions& /*options*/) {
    throw failure("this build has no window (VOXSTAGE_VIEWER is off); `voxstage render` writes pictures");
}

}  // namespace voxstage
