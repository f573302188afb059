#pragma once

// What GLFW needs done differently on Wayland.
namespace voxstage::viewer {

/// Whether a swap that waits for the monitor would wait for as long as the window is out of sight.
bool vsync_may_block();

/// Whether asking GLFW for a key's name may crash until a key has been pressed. A compositor need not send a
/// layout before then, even to a window that has the focus.
bool may_lack_keyboard_layout();

}  // namespace voxstage::viewer
