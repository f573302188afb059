#pragma once

#include "svo/render/job.hpp"

namespace voxstage {

/// Adds the samples that a wave took of each of its pixels to the film. It keeps their order, so the sums are
/// those of one sample at a time.
struct MergeSamples {
    SampleJob job;

    SVO_HOST_DEVICE void operator()(std::uint32_t pixel) const {
        const std::uint32_t first = pixel << job.sample_bits;
        const std::uint32_t to = job.film.index(job.sample_of(first).pixel);
        const FilmView& film = job.film;
        const FilmView& from = job.wave_film;
        const bool has_guides = shows_light(job.shading);

        // A one-pixel film in registers, so that the real one is read and written once.
        Quad sum{}, geometry{}, albedo{};
        float squares = 0;
        if (job.sample > 0) sum = film.sums[to];
        if (job.sample > 0 && has_guides) {
            geometry = film.geometry[to];
            albedo = film.albedo[to];
            squares = film.squares[to];
        }
        const FilmView sums{&sum, &geometry, &albedo, &squares};
        for (std::uint32_t item = first; item < first + job.sample_count(); ++item) {
            const FilmPixel own(sums, 0, job.sample == 0 && item == first);
            if (!has_guides) {
                own.add_colour(Quad(from.sums[item]));
                continue;
            }
            const Quad seen = from.geometry[item];
            const Quad colour = from.albedo[item];
            own.add_guides(colour.xyz, seen.xyz, seen.w, glm::min(colour.w, 0.0F));
            colour.w > 0 ? own.add_caught(colour.w) : own.add_light(Quad(from.sums[item]));
        }
        film.sums[to] = sum;
        if (!has_guides) return;
        film.geometry[to] = geometry;
        film.albedo[to] = albedo;
        film.squares[to] = squares;
    }
};

}  // namespace voxstage
