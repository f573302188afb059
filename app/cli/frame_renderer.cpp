#include "app/cli/frame_renderer.hpp"

#include <algorithm>
#include <bit>

#include "app/cli/values.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

/// Enough to keep any GPU busy, and all of a 2560x1600 frame.
constexpr int kBandPixels = 1 << 22;

/// Bounds the memory of the frames that wait to be encoded.
constexpr int kMostWaitingPixels = 8 * kBandPixels;

/// The most samples for a call that still leaves the progress bar and Ctrl-C prompt.
std::uint32_t prompt_group(double sample_ms) {
    constexpr double kLongestCallMs = 400;
    const double fitting = std::clamp<double>(kLongestCallMs / sample_ms, 1, kSamplesAtOnce);
    return std::bit_floor(static_cast<std::uint32_t>(fitting));
}

/// `window` with the rows around it that the denoiser reads.
Window with_margin(Window window, glm::ivec2 image_size) {
    const int top = std::max(window.origin.y - kDenoiseMargin, 0);
    const int bottom = std::min(window.origin.y + window.size.y + kDenoiseMargin, image_size.y);
    return {{0, top}, {image_size.x, bottom - top}};
}

/// Cuts the pixels of `film` down to the rows of `window`.
template <class Pixel>
void crop(std::vector<Pixel>& pixels, Window film, Window window) {
    pixels.erase(pixels.begin(), pixels.begin() + (window.origin.y - film.origin.y) * film.size.x);
    pixels.resize(window.size.y * film.size.x);
}

}  // namespace

FrameRenderer::FrameRenderer(Workspace& workspace, const Options& options, ProfileLog* log)
    : workspace_(workspace),
      options_(options),
      log_(log),
      renderer_(workspace.scene, workspace.choice(), options.engine) {}

void FrameRenderer::render(RenderSettings settings, const std::vector<Output>& outputs) {
    const glm::ivec2 size = settings.size;
    const auto files = std::make_shared<std::deque<FrameFile>>();
    for (const Output& output : outputs) {
        if (!is_video(output.path)) {
            files->emplace_back(output, size, settings.transparent_background ? Alpha::keep : Alpha::drop);
        } else if (!video_) {
            video_.emplace(output.path, size, options_.frames_per_second);
        }
    }
    // Whole frames are encoded side by side, but the bands of one must keep their order.
    const int rows = needs_whole_frames(settings, options_.film.develop)
                         ? size.y
                         : options_.band_rows.value_or(kBandPixels / size.x);
    const int writers =
        rows < size.y ? 1 : std::clamp(kMostWaitingPixels / (size.x * size.y), 1, thread_count());
    const std::launch launch = thread_count() > 1 ? std::launch::async : std::launch::deferred;
    for (int top = 0; top < size.y; top += rows) {
        if (rows < size.y) settings.window = Window{{0, top}, {size.x, std::min(rows, size.y - top)}};
        Band rendered = render_band(settings, outputs);
        if (video_) video_->write_rows(rendered.pixels, size);
        auto write = [files, band = std::move(rendered), last = top + rows >= size.y] {
            for (FrameFile& file : *files) file.write(band);
            if (!last) return;
            for (FrameFile& file : *files) file.commit();
        };
        wait_until_writing(writers - 1);
        writing_.push_back(std::async(launch, std::move(write)));
        if (launch == std::launch::deferred) wait_until_writing(0);
    }
    ++frames_done_;
}

void FrameRenderer::rehearse(const RenderSettings& settings) {
    ProfileLog* const log = std::exchange(log_, nullptr);
    Band unseen;
    render_picture(settings, false, unseen);
    log_ = log;
}

void FrameRenderer::finish() {
    wait_until_writing(0);
    if (video_) video_->commit();
}

Band FrameRenderer::render_band(const RenderSettings& settings, const std::vector<Output>& outputs) {
    report(settings, 0);
    Band band{settings.film_window().size.y};
    for (const Output& output : outputs) {
        if (output.layer == Layer::picture) {
            render_picture(settings, has_extension(output.path, ".exr"), band);
        } else if (band.data.depth.empty()) {
            render_data(settings, band);
        }
    }
    return band;
}

void FrameRenderer::render_picture(const RenderSettings& settings, bool linear, Band& band) {
    const DevelopSettings& develop = options_.film.develop;
    RenderSettings padded = settings;
    if (develop.denoise && settings.window) padded.window = with_margin(*settings.window, settings.size);
    const Window film = padded.film_window();
    warm_up(padded);

    FrameProfile last = add_samples(settings, padded);
    FrameProfile* measured = log_ != nullptr ? &last : nullptr;
    if (linear) {
        band.light.resize(film.size.x * film.size.y);
        renderer_.read_linear(band.light, develop, measured);
        crop(band.light, film, settings.film_window());
    } else {
        band.pixels.resize(film.size.x * film.size.y);
        renderer_.read_pixels(band.pixels, develop, measured);
        crop(band.pixels, film, settings.film_window());
    }
    if (log_ != nullptr) log_->add(std::move(last));
}

/// Fills the film of `padded`. It logs each sample but the last, whose profile it returns for developing.
FrameProfile FrameRenderer::add_samples(const RenderSettings& settings, const RenderSettings& padded) {
    const std::uint32_t samples = options_.film.samples.value_or(info(settings.shading).samples);
    // The CPU gains little from a group, and this band may take it far longer than the last.
    if (!workspace_.on_gpu()) group_ = 1;
    renderer_.restart();
    for (;;) {
        report(settings, 1.0 * renderer_.samples() / samples);
        const std::uint32_t count = log_ != nullptr ? 1 : std::min(group_, samples - renderer_.samples());
        FrameProfile profile{.count_lanes = workspace_.on_gpu()};
        renderer_.add_samples(padded, count, log_ != nullptr ? &profile : nullptr);
        group_ = prompt_group(profile.now_ms() / count);
        if (renderer_.samples() == samples) return profile;
        if (log_ != nullptr) log_->add(std::move(profile));
    }
}

void FrameRenderer::render_data(const RenderSettings& settings, Band& band) {
    warm_up(settings);
    FrameProfile profile{.count_lanes = workspace_.on_gpu()};
    band.data = renderer_.read_data_in(options_.space, settings, options_.normals,
                                       log_ != nullptr ? &profile : nullptr);
    if (log_ != nullptr) log_->add(std::move(profile));
}

/// Renders one unlogged sample, so that the log's first frame does not pay for loading kernels.
void FrameRenderer::warm_up(const RenderSettings& settings) {
    if (log_ == nullptr || std::exchange(warm_, true)) return;
    FrameProfile discarded{.count_lanes = workspace_.on_gpu()};
    renderer_.add_sample(settings, &discarded);
}

void FrameRenderer::report(const RenderSettings& settings, double share_of_band) {
    const Window window = settings.film_window();
    const double share_of_frame = (window.origin.y + share_of_band * window.size.y) / settings.size.y;
    workspace_.progress.report("rendering", (frames_done_ + share_of_frame) / options_.frame_count);
}

void FrameRenderer::wait_until_writing(std::size_t most) {
    for (; writing_.size() > most; writing_.pop_front()) writing_.front().get();
}

}  // namespace voxstage
