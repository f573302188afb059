#pragma once

// What GLFW needs done differently on Wayland.
namespace voxstage::viewer {

/// Whether a swap that waits for the monitor would wait for as long as the window is out of sight.
bool vsync_may_block();

/// Whether GLFW can be asked for the names of keys. It crashes until the compositor has sent a layout.
bool has_keyboard_layout();

}  // namespace voxstage::viewer
