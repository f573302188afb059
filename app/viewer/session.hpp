#pragma once

#include "app/viewer/panels/panels.hpp"

namespace voxstage::viewer {

/// Owns the viewer's parts, and does the few things that involve several of them. The main loop, the actions
/// and the layout see all of it; a panel or the input is handed only the parts that it needs.
struct Session {
    Session(const ViewerOptions& viewer_options, Preferences saved);

    /// Starts loading. A file named .hdr or .exr becomes the environment instead.
    void open(const std::string& source, const LoadOptions& load);
    /// Shows a scene that has finished loading, and reloads one that has changed. Returns whether it did.
    bool update_document();

    /// Whether the window shows the present view at its full size.
    bool picture_is_current() const;
    void write_log(const ProfilePaths& paths) const;

    const ViewerOptions& options;
    Preferences preferences;
    Messages messages;
    SceneLoader loader;
    Document document;
    PictureSettings picture;
    CameraControls controls;
    FrameSource frames;
    Instruments instruments;
    UiState ui;
    Actions actions{*this};

private:
    void adopt(SceneLoader::Result result);

    bool first_load_ = true;
    double polled_at_ = 0;
};

}  // namespace voxstage::viewer
