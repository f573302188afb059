#pragma once

#include "app/viewer/panels/panels.hpp"

namespace voxstage::viewer {

/// Owns the viewer's parts, and does the few things that involve several of them. The main loop, the actions
/// and the layout see all of it; a panel or the input is handed only the parts that it needs.
struct Session {
    Session(const ViewerOptions& viewer_options, Preferences saved);

    /// Starts loading, once any edits have been dealt with. A file named .hdr or .exr becomes the environment
    /// instead, and a resource pack is added to the present scene's.
    void open(const std::string& source, const LoadOptions& load);
    /// Takes a step that would discard the edits, but first asks the user if there are any.
    void ask_before(DiscardGuard::Step step);

    /// Saves in the background, as soon as the edits that are on their way are in.
    void save(const std::filesystem::path& path) { saving_.emplace(path); }
    std::optional<Task::Status> saving_status() const;
    void cancel_saving();
    /// Waits until a save has stopped, and has left no file half written.
    void abandon_saving() { saving_.reset(); }

    /// Not while the scene is being replaced or saved, or the user has something to answer.
    bool can_edit() const;
    /// Ends any stroke and pauses any animation, for an edit to begin. Returns can_edit().
    bool interrupt_editing();
    /// Whether the editor has been at work for long enough to tell the user so.
    bool edit_is_slow() const;
    void show_frame(int number);
    /// Needs a scene. Throws as apply_look() does.
    void choose_look(NamedLook look);

    /// Takes in a load or a save that has finished, and reloads a file that has changed. Returns whether
    /// there was any.
    bool update_document();
    /// Shows the latest edit or frame, and has the next made.
    void update_version();

    /// Scenes shown so far, and how many of them were loaded.
    std::uint64_t version() const { return versions_; }
    int loads() const { return loads_; }
    /// Whether the frame is of the present scene, view and engine.
    bool is_current(const Request& frame) const;
    /// Whether the window shows the present view at its full size.
    bool picture_is_current() const;
    void write_log(const ProfilePaths& paths) const;

    const ViewerOptions& options;
    Preferences preferences;
    Messages messages;
    SceneLoader loader;
    Document document;
    Editing editing;
    PictureSettings picture;
    CameraControls controls;
    FrameSource frames;
    Instruments instruments;
    UiState ui;
    Actions actions{*this};

private:
    struct Saving {
        explicit Saving(std::filesystem::path to) : path(std::move(to)) {}

        std::filesystem::path path;
        std::optional<Task> task;
    };

    LoadOptions for_world(LoadOptions load) const;
    void adopt(SceneLoader::Result result);
    void follow(const CellChange& change);
    void remember_file();
    bool update_saving();
    void take_saved(const std::filesystem::path& path, bool without_warnings);
    void update_playback();

    std::optional<Saving> saving_;
    std::uint64_t versions_ = 0;
    int loads_ = 0;
    std::optional<double> editor_busy_since_;
    bool first_load_ = true;
    double polled_at_ = 0;
};

}  // namespace voxstage::viewer
