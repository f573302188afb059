#include <algorithm>

#include "app/common/utf8.hpp"
#include "app/viewer/document/saving.hpp"
#include "app/viewer/ui/gui.hpp"
#include "app/viewer/ui/layout.hpp"
#include "app/viewer/ui/widgets.hpp"
#include "svo/build/builtin/builtin.hpp"
#include "svo/io/scene_io.hpp"
#include "svo/util/memory.hpp"

namespace voxstage::viewer {
namespace {

namespace fs = std::filesystem;

void choose(FileDialog& dialog, const std::string& path) {
    if (dialog.saves && fs::path(dialog.path).has_filename()) dialog.name = fs::path(dialog.path).filename();
    dialog.path = path;
    dialog.accepted = true;
}

void draw_shortcuts(const Preferences& preferences, FileDialog& dialog) {
    int id = 0;
    text("Built in", colour::kDim);
    for (const Builtin* builtin : builtins()) {
        if (list_row(id++, builtin->name)) choose(dialog, fmt::format("builtin:{}", builtin->name));
    }
    ImGui::Spacing();
    text("Recent", colour::kDim);
    for (const std::string& source : preferences.recent) {
        if (source.starts_with("builtin:")) continue;
        if (list_row(id++, scene_name(source))) choose(dialog, source);
        tooltip(source);
    }
}

void draw_folder(FileDialog& dialog) {
    // A name to save under is mostly new, and would match nothing.
    const std::string typed = dialog.saves ? fs::path(dialog.path).remove_filename().string() : dialog.path;
    if (dialog.listing.typed != typed || dialog.listing.folder.empty()) dialog.listing = list_folder(typed);
    const FolderListing& listing = dialog.listing;
    if (list_row(-1, "../", colour::kAccent)) choose(dialog, (listing.folder / "..").string());
    if (!listing.error.empty()) wrapped(listing.error, colour::kProblem);
    int id = 0;
    for (const FolderListing::Entry& entry : listing.entries) {
        const bool folder = entry.is_folder;
        const ImVec2 at = ImGui::GetCursorScreenPos();
        const float right = at.x + ImGui::GetContentRegionAvail().x;
        if (list_row(id++, entry.name + (folder ? "/" : ""), folder ? colour::kAccent : colour::kText)) {
            choose(dialog, (listing.folder / entry.name).string());
        }
        if (folder || !ImGui::IsItemVisible()) continue;
        draw_text({right, at.y}, format_bytes(static_cast<double>(entry.bytes)), colour::kDim, 1);
    }
}

void accept_name(FileDialog& dialog, const Document& document, Actions actions) {
    try {
        const fs::path path = path_to_save(dialog.path, document);
        std::error_code ignored;
        if (!fs::exists(path, ignored)) return actions.save(path);
        dialog.replaces = path;
    } catch (const Error& error) {
        dialog.problem = error.what();
    }
    dialog.ready = false;  // Enter took the keyboard from the field.
}

/// Enters a folder, and opens or saves anything else.
void accept(FileDialog& dialog, const Document& document, Actions actions) {
    dialog.accepted = false;
    if (dialog.path.empty()) dialog.path = ".";
    std::error_code ignored;
    const bool is_world = !dialog.saves && fs::exists(fs::path(dialog.path) / "level.dat", ignored);
    if (is_world || !fs::is_directory(dialog.path, ignored))
        return dialog.saves ? accept_name(dialog, document, actions) : actions.open(dialog.path);
    dialog = {.path = (fs::absolute(dialog.path, ignored) / dialog.name).lexically_normal().string(),
              .options = dialog.options,
              .generation = dialog.generation + 1,
              .saves = dialog.saves,
              .name = dialog.name};
}

void draw_replace_question(FileDialog& dialog, Actions actions) {
    const fs::path path = *dialog.replaces;
    begin_question(fmt::format("Replace {}?", path.filename().string()),
                   "There is a file of that name already, and what it holds will be lost.");
    const bool replace = toggle_button("Replace", true, em(7)) || dialog.accepted;
    tooltip("Enter");
    ImGui::SameLine();
    if (ImGui::Button("Cancel", {em(7), 0})) dialog.replaces.reset();
    ImGui::End();
    if (replace) actions.save(path);
}

}  // namespace

void draw_file_dialog(UiState& ui, const Document& document, const Preferences& preferences,
                      Actions actions) {
    FileDialog& dialog = *ui.dialog;
    if (dialog.replaces) return draw_replace_question(dialog, actions);
    if (!dialog.ready) ImGui::SetNextWindowFocus();
    begin_dialog("file", em(44));
    heading(dialog.saves ? "Save the scene" : "Open a scene");
    ImGui::PushID(dialog.generation);
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!dialog.ready) ImGui::SetKeyboardFocusHere();
    std::string typed = escape_bytes(dialog.path);
    if (edit_text("##path", typed, ImGuiInputTextFlags_AutoSelectAll)) dialog.path = unescape_bytes(typed);
    dialog.ready |= ImGui::IsItemActive();

    const float height = std::clamp(ImGui::GetIO().DisplaySize.y - em(18), em(4), em(20));
    if (!dialog.saves) {
        ImGui::BeginChild("shortcuts", {em(12), height}, true);
        draw_shortcuts(preferences, dialog);
        ImGui::EndChild();
        ImGui::SameLine();
    }
    ImGui::BeginChild("folder", {0, height}, true);
    draw_folder(dialog);
    ImGui::EndChild();
    ImGui::PopID();

    if (dialog.saves) {
        footnote("Writes " + writable_extensions() + ". Only .svo holds all of a scene.");
        if (document.has_more_frames)
            wrapped("Only the first frame is loaded, and only it will be saved.", colour::kWaiting);
    } else {
        edit_load_options(dialog.options);
        footnote("Reads " + readable_extensions() +
                 ", and Minecraft worlds. An .hdr image lights the present scene, and a resource pack "
                 "dresses it.");
    }
    if (!dialog.problem.empty()) wrapped(dialog.problem, colour::kProblem);
    dialog.accepted |= ImGui::Button(dialog.saves ? "Save" : "Open", {em(6), 0});
    ImGui::SameLine();
    const bool cancelled = ImGui::Button("Cancel", {em(6), 0});
    ImGui::End();

    if (cancelled) return actions.perform(action::cancel);
    if (dialog.accepted && !has_queued_input())
        accept(dialog, document, actions);  // Enter may overtake the last letters.
}

}  // namespace voxstage::viewer
