#pragma once

#include <deque>
#include <future>
#include <vector>

#include "app/cli/frame_file.hpp"
#include "app/cli/workspace.hpp"
#include "app/files/video_writer.hpp"
#include "voxstage/renderer.hpp"

namespace voxstage {

inline bool needs_whole_frames(const RenderSettings& settings, const DevelopSettings& develop) {
    return settings.temporal != Temporal::off || develop.bloom > 0;
}

/// Renders frames to files. A large frame goes in bands, so that memory does not grow with its height, and
/// other threads encode the files while the next band or frame is rendered.
class FrameRenderer {
public:
    struct Options {
        Engine engine;
        FilmOptions film;
        std::optional<int> band_rows;
        Space space = Space::cells;
        Normals normals = Normals::face;
        int frame_count = 1;  // For the progress bar.
        double frames_per_second = 30;
    };

    /// `log` may be null; otherwise each sample becomes one of its frames.
    FrameRenderer(Workspace& workspace, const Options& options, ProfileLog* log);

    void set_scene(const Scene& scene) { renderer_.set_scene(scene); }
    void render(RenderSettings settings, const std::vector<Output>& outputs);

    /// Renders a frame only for the next to reuse.
    void rehearse(const RenderSettings& settings);

    /// Takes a frame out of the progress bar.
    void skip() { --options_.frame_count; }

    /// Waits for the files, and throws what writing them threw.
    void finish();

private:
    Band render_band(const RenderSettings& settings, const std::vector<Output>& outputs);
    void render_picture(const RenderSettings& settings, bool linear, Band& band);
    FrameProfile add_samples(const RenderSettings& settings, const RenderSettings& padded);
    void render_data(const RenderSettings& settings, Band& band);
    void warm_up(const RenderSettings& settings);
    void report(const RenderSettings& settings, double share_of_band);
    void wait_until_writing(std::size_t most);

    Workspace& workspace_;
    Options options_;
    ProfileLog* log_;
    Renderer renderer_;
    int frames_done_ = 0;
    std::uint32_t group_ = 4;  // The samples of the next call: few, until their time is known.
    bool warm_ = false;
    std::optional<VideoWriter> video_;
    std::deque<std::future<void>> writing_;
};

}  // namespace voxstage
