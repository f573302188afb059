#pragma once

#include "app/files/camera_path.hpp"
#include "app/files/profile_log.hpp"
#include "app/viewer/folder_listing.hpp"
#include "app/viewer/inspection.hpp"
#include "app/viewer/instruments.hpp"
#include "app/viewer/preferences.hpp"
#include "app/viewer/render/frame_source.hpp"
#include "app/viewer/scene_loader.hpp"
#include "app/viewer/viewer.hpp"

namespace voxstage::viewer {

/// The scene in the window.
struct Document {
    std::string source;
    LoadOptions options;
    std::shared_ptr<const SceneData> scene;  // Null until the first one has loaded.
    FileWatch watch;

    /// The file's name without its folder.
    std::string name() const { return std::filesystem::path(source).filename().string(); }
    /// The same wherever the viewer is started from.
    std::string key() const;
    double longest_side() const;
};

struct Recording {
    CameraPath path;
    double started_at = 0;
};

struct OpenDialog {
    std::string path;  // As typed: a folder to list, or a scene.
    LoadOptions options{};
    FolderListing listing{};
    int generation = 0;     // Of the path field, which is made anew when a click changes the path.
    bool ready = false;     // The path field has the keyboard.
    bool accepted = false;  // By the Enter key.
};

enum class Screenshot : std::uint8_t { none, picture, window };

/// All that the keys and the panels work on.
struct Session {
    Session(const ViewerOptions& viewer_options, Preferences saved);

    /// Starts loading. A file named .hdr or .exr becomes the environment instead.
    void open(const std::string& source, const LoadOptions& load);
    /// Shows a scene that has finished loading, and reloads one that has changed. Returns whether it did.
    bool update_document();

    void receive(FrameReport report);
    /// Adds a keyframe to the path that is being recorded, if one is due or this is the last.
    void update_recording(bool last = false);

    std::uint32_t samples_wanted() const;
    /// Whether the window shows the present view at its full size.
    bool picture_is_current() const;
    double aspect() const { return static_cast<double>(render.size.x) / render.size.y; }
    /// The scene's own cameras, then the user's.
    std::vector<SavedView> views() const;
    void write_log(const ProfilePaths& paths) const;

    const ViewerOptions& options;
    Preferences preferences;
    Messages messages;
    SceneLoader loader;
    FrameSource frames;
    Instruments instruments;
    Document document;

    RenderSettings render;  // Its size follows the window's.
    DevelopSettings develop;
    Engine engine;
    std::uint32_t samples = 0;  // Where refining stops; 0: the shading chooses.
    std::string environment_file;
    double speed = 1;  // Of flight, in cells per second.
    std::size_t next_view = 0;

    std::optional<Recording> recording;
    std::optional<Inspection> inspection;
    std::optional<FrameProfile> held_frame;  // Which the timeline shows in place of the latest.
    double timeline_zoom = 1;
    Stage plotted_stage;
    std::optional<OpenDialog> dialog;
    Screenshot screenshot = Screenshot::none;  // Waiting for the picture to be current.
    bool comparing = false;
    bool mouse_captured = false;
    bool show_help = false;
    bool show_interface = true;
    bool closing = false;

private:
    void adopt(SceneLoader::Result result);

    bool first_load_ = true;
    FileWatch loading_watch_;  // Made before the file is read, so that no change is missed.
    double polled_at_ = 0;
};

}  // namespace voxstage::viewer
