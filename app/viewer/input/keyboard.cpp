#include "app/viewer/input/keyboard.hpp"

#include <cctype>

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include "app/viewer/window/wayland.hpp"

namespace voxstage::viewer {
namespace {

bool any_key_pressed = false;

bool is_digit_key(int code) {
    return code >= GLFW_KEY_0 && code <= GLFW_KEY_9;
}

/// What is printed on a key that types something. Keyboards for other scripts than Latin bear the US letters
/// too, and all bear the digits, even where those need Shift.
std::string key_cap(int code) {
    constexpr std::string_view kBeyondLatin = "\u0180";
    const bool has_layout = any_key_pressed || !may_lack_keyboard_layout();
    const char* typed = is_digit_key(code) || !has_layout ? nullptr : glfwGetKeyName(code, 0);
    std::string cap{static_cast<char>(code)};
    if (typed != nullptr && *typed != 0 && typed < kBeyondLatin) cap = typed;
    if (cap.size() == 1) cap[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(cap[0])));
    return cap;
}

}  // namespace

Key pressed_key(int code, int modifiers) {
    any_key_pressed = true;
    modifiers &= GLFW_MOD_CONTROL | GLFW_MOD_SHIFT | GLFW_MOD_ALT | GLFW_MOD_SUPER;
    if (is_digit_key(code)) return {code, modifiers & ~GLFW_MOD_SHIFT};
    const bool types = code > GLFW_KEY_SPACE && code <= GLFW_KEY_GRAVE_ACCENT;
    if (!types || (modifiers & GLFW_MOD_CONTROL) == 0) return {code, modifiers};
    const std::string cap = key_cap(code);
    return {cap.size() == 1 ? cap[0] : GLFW_KEY_UNKNOWN, modifiers};
}

std::string name(Key key) {
    std::string modifier;
    if (key.modifiers == GLFW_MOD_CONTROL) modifier = "Ctrl+";
    if (key.modifiers == GLFW_MOD_SHIFT) modifier = "Shift+";
    if (key.modifiers == (GLFW_MOD_CONTROL | GLFW_MOD_SHIFT)) modifier = "Ctrl+Shift+";
    if (key.code >= GLFW_KEY_F1) return fmt::format("{}F{}", modifier, key.code - GLFW_KEY_F1 + 1);
    if (key.code == GLFW_KEY_TAB) return modifier + "Tab";
    if (key.code == GLFW_KEY_ESCAPE) return modifier + "Esc";
    if (key.code == GLFW_KEY_SPACE) return modifier + "Space";
    if (key.code == GLFW_KEY_PAGE_UP) return modifier + "Page Up";
    if (key.code == GLFW_KEY_PAGE_DOWN) return modifier + "Page Down";
    if ((key.modifiers & GLFW_MOD_CONTROL) != 0) return modifier + static_cast<char>(key.code);
    return modifier + key_cap(key.code);
}

std::string key_names(std::string_view letters) {
    std::string names;
    for (const char letter : letters) names += letter == ' ' ? " " : key_cap(letter);
    return names;
}

}  // namespace voxstage::viewer
