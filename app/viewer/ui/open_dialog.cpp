#include <algorithm>

#include "app/common/utf8.hpp"
#include "app/viewer/ui/gui.hpp"
#include "app/viewer/ui/layout.hpp"
#include "app/viewer/ui/widgets.hpp"
#include "svo/build/builtin/builtin.hpp"
#include "svo/io/scene_io.hpp"
#include "svo/util/memory.hpp"

namespace voxstage::viewer {
namespace {

namespace fs = std::filesystem;

void choose(OpenDialog& dialog, const std::string& path) {
    dialog.path = path;
    dialog.accepted = true;
}

void draw_shortcuts(const Preferences& preferences, OpenDialog& dialog) {
    int id = 0;
    text("Built in", colour::kDim);
    for (const Builtin* builtin : builtins()) {
        if (list_row(id++, builtin->name)) choose(dialog, fmt::format("builtin:{}", builtin->name));
    }
    ImGui::Spacing();
    text("Recent", colour::kDim);
    for (const std::string& source : preferences.recent) {
        if (source.starts_with("builtin:")) continue;
        if (list_row(id++, fs::path(source).filename().string())) choose(dialog, source);
        tooltip(source);
    }
}

void draw_folder(OpenDialog& dialog) {
    if (dialog.listing.typed != dialog.path) dialog.listing = list_folder(dialog.path);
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

/// Enters a folder, or opens anything else.
void accept(OpenDialog& dialog, Actions actions) {
    if (dialog.path.empty()) dialog.path = ".";
    std::error_code ignored;
    if (!fs::is_directory(dialog.path, ignored)) return actions.open(dialog.path);
    dialog = {.path = (fs::absolute(dialog.path, ignored) / "").lexically_normal().string(),
              .options = dialog.options,
              .generation = dialog.generation + 1};
}

}  // namespace

void draw_open_dialog(UiState& ui, const Preferences& preferences, Actions actions) {
    OpenDialog& dialog = *ui.dialog;
    if (!dialog.ready) ImGui::SetNextWindowFocus();
    begin_dialog("open", em(44));
    heading("Open a scene");
    ImGui::PushID(dialog.generation);
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!dialog.ready) ImGui::SetKeyboardFocusHere();
    std::string typed = escape_bytes(dialog.path);
    if (edit_text("##path", typed, ImGuiInputTextFlags_AutoSelectAll)) dialog.path = unescape_bytes(typed);
    dialog.ready |= ImGui::IsItemActive();

    const float height = std::clamp(ImGui::GetIO().DisplaySize.y - em(18), em(4), em(20));
    ImGui::BeginChild("shortcuts", {em(12), height}, true);
    draw_shortcuts(preferences, dialog);
    ImGui::EndChild();
    ImGui::SameLine();
    ImGui::BeginChild("folder", {0, height}, true);
    draw_folder(dialog);
    ImGui::EndChild();
    ImGui::PopID();

    edit_load_options(dialog.options);
    footnote("Reads " + readable_extensions() + ". An .hdr image lights the present scene.");
    dialog.accepted |= ImGui::Button("Open", {em(6), 0});
    ImGui::SameLine();
    const bool cancelled = ImGui::Button("Cancel", {em(6), 0});
    ImGui::End();

    if (cancelled) return ui.dialog.reset();
    if (dialog.accepted && !has_queued_input())
        accept(dialog, actions);  // Enter may overtake the last letters.
}

}  // namespace voxstage::viewer
