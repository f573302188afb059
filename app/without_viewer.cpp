// Stands in for app/viewer in a build without the window.

#include "app/viewer/viewer.hpp"
#include "svo/util/error.hpp"

namespace voxstage {

void run_viewer(const ViewerOptions& /*options*/) {
    throw failure(
        "this build has no window, which needs GLFW, Dear ImGui, glad, Roboto and VOXSTAGE_VIEWER; `voxstage "
        "render` writes pictures");
}

}  // namespace voxstage
