#include "app/viewer/window/wayland.hpp"

#include <string_view>
#include <utility>

#include <GLFW/glfw3.h>

namespace voxstage::viewer {
namespace {

bool on_wayland() {
#ifdef GLFW_PLATFORM_WAYLAND
    return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
#else
    // GLFW 3.3 is built for one platform, and Debian lets users swap the two builds under our feet.
    return std::string_view(glfwGetVersionString()).find("Wayland") != std::string_view::npos;
#endif
}

bool on_wayland_before(int minor) {
    std::pair version{0, 0};
    glfwGetVersion(&version.first, &version.second, nullptr);
    return on_wayland() && version < std::pair(3, minor);
}

}  // namespace

bool vsync_may_block() {
    return on_wayland_before(5);
}

bool may_lack_keyboard_layout() {
    return on_wayland();
}

// The linker sends Dear ImGui's calls here, because GLFW 3.3 crashes in them if there is no mouse.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" GLFWcursor* __real_glfwCreateStandardCursor(int shape);
extern "C" GLFWcursor* __wrap_glfwCreateStandardCursor(int shape) {
    return on_wayland_before(4) ? nullptr : __real_glfwCreateStandardCursor(shape);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace voxstage::viewer
