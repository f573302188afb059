#pragma once

#include <utility>
#include <vector>

#include "svo/render/film/develop.hpp"
#include "svo/render/film/reuse_light.hpp"
#include "svo/render/film/reuse_pixels.hpp"
#include "voxstage/profile.hpp"

namespace voxstage {

/// The order of the passes that turn a film into pixels. They run over the whole image, and need only the
/// for_each() of an Executor as frame.hpp describes it.
template <class Executor>
class Developer {
public:
    Developer(Executor& executor, const DevelopJob& job)
        : executor_(executor), job_(job), picture_{job.film.sums, 1 / static_cast<float>(job.samples)} {}

    void run() {
        if (job_.settings.denoise || keeps_light_) denoise();
        if (job_.history.pixels != nullptr) reuse_pixels();
        const float gain = shows_light(job_.shading) ? exp2f(job_.settings.exposure) : 1;
        const Exposure exposure{picture_, gain, job_.pyramid != nullptr ? bloom(gain) : BloomLevel{}};
        if (job_.linear != nullptr) return over_film(StageKind::film, DevelopLinear{job_, exposure});
        if (!is_heat_map(job_.shading)) return over_film(StageKind::film, DevelopPixels{job_, exposure});
        const HeatScale heat = heat_scale(job_.shading, job_.settings);
        over_film(StageKind::film, DevelopHeat{job_, heat.cold, heat.hot});
    }

private:
    template <class Work>
    void over_film(StageKind stage, const Work& work) {
        executor_.for_each({stage}, Step::shade, job_.film.size.x * job_.film.size.y, work);
    }

    void denoise() {
        const StageKind stage = keeps_light_ ? StageKind::denoise : StageKind::film;
        Quad* light = job_.front;
        Quad* spare = job_.back;
        over_film(keeps_light_ ? StageKind::reproject : stage, SeparateLight{job_, spare});
        if (keeps_light_) over_film(StageKind::reproject, ReuseLight{job_, spare});
        if (!job_.settings.denoise && job_.settings.reuse == 0) return;
        if (job_.settings.reuse == 0) job_.history.light = nullptr;  // Only the film is to be smoothed.

        over_film(stage,
                  EstimateNoise{job_, job_.history.light != nullptr ? job_.history.light : spare, light});
        for (int pass = 0; pass < kDenoisePasses; ++pass) {
            over_film(stage, SmoothLight{job_, 1 << pass, light, spare});
            std::swap(light, spare);
        }
        picture_.denoised = light;
        picture_.denoised_share = job_.settings.denoise ? 1 : job_.settings.reuse;
    }

    void reuse_pixels() {
        if (picture_.denoised != nullptr || job_.transparent_background) {
            Quad* composed = picture_.denoised == job_.front ? job_.back : job_.front;
            over_film(StageKind::blend, ComposePixels{job_, picture_, composed});
            picture_ = {composed};
        }
        const ReusePixels reuse{job_, picture_.pixels, picture_.scale};
        if (keeps_light_) {
            over_film(StageKind::blend, reuse);
        } else {
            over_film(StageKind::blend, ReusePixelsQuickly{reuse});
        }
        picture_ = {.pixels = job_.history.pixels, .is_film = false};
    }

    BloomLevel bloom(float gain) {
        // The widths go by the picture's height, so that it looks the same at any size.
        constexpr int kSmallestHeight = 12;
        constexpr int kMostLevels = 6;
        std::vector<BloomLevel> levels{{job_.pyramid, (job_.film.size + 1) / 2}};
        while (levels.back().size.y > kSmallestHeight) levels.push_back(levels.back().halved());
        BloomLevel from{nullptr, job_.film.size};
        for (const BloomLevel& to : levels)
            executor_.for_each({StageKind::bloom}, Step::shade, to.count(),
                               ShrinkBloom{job_, picture_, gain, std::exchange(from, to), to});
        for (int summed = 2; summed <= std::ssize(levels); ++summed) {
            const BloomLevel to = levels[levels.size() - summed];
            const float own_share = summed <= kMostLevels ? 1 / static_cast<float>(summed) : 0;
            executor_.for_each({StageKind::bloom}, Step::shade, to.count(),
                               SpreadBloom{std::exchange(from, to), to, own_share});
        }
        return from;
    }

    Executor& executor_;
    DevelopJob job_;
    Picture picture_;
    bool keeps_light_ = job_.history.light != nullptr;
};

template <class Executor>
void run_develop(Executor& executor, const DevelopJob& job) {
    Developer<Executor>(executor, job).run();
}

}  // namespace voxstage
