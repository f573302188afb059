#pragma once

#include <string>
#include <string_view>

namespace voxstage::viewer {

/// A key counts by its place, so that W, A, S and D lie together in every layout. With Ctrl it counts by its
/// letter, as in other programs.
struct Key {
    int code = 0;  // A GLFW key code, which names a place on a US keyboard.
    int modifiers = 0;

    friend bool operator==(Key, Key) = default;
};

/// From the arguments of GLFW's key event.
Key pressed_key(int code, int modifiers);

/// As on the user's keyboard, such as "Z" or "Ctrl+O".
std::string name(Key key);

/// The names of the keys where a US keyboard has `letters`. Spaces are kept.
std::string key_names(std::string_view letters);

}  // namespace voxstage::viewer
