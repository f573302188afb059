#pragma once

#include "svo/render/film/picture.hpp"

namespace voxstage {

struct ComposePixels {
    DevelopJob job;
    Picture picture;
    Quad* to;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const { to[i] = picture.at(job, i); }
};

/// The last step of Temporal (after Karis 2014): blends `pixels` times `scale` with those that showed the
/// same place in the last picture. Each frame's sample lies elsewhere in its pixel, so edges become smooth.
/// The constants were tuned with bench/flight_bench.cpp.
struct ReusePixels {
    DevelopJob job;
    const Quad* pixels;
    float scale;

    static constexpr float kMostSamples = 8;

    /// What a pixel and the eight around it hold.
    struct Around {
        glm::vec4 least{kInfinity};
        glm::vec4 most{-kInfinity};
        glm::vec4 centred{0};  // The samples' best guess at the pixel's centre.
        float nearest = kInfinity;
        float farthest = 0;
        glm::ivec2 nearest_pixel{0};
    };

    SVO_HOST_DEVICE static glm::vec4 flat(Quad quad) { return {quad.xyz, quad.w}; }

    SVO_HOST_DEVICE float depth(std::uint32_t i) const {
        constexpr float kSkyDepth = 1e7F;
        const float hits = job.film.sums[i].w;
        return hits > 0 ? job.film.geometry[i].w / hits : +kSkyDepth;
    }

    SVO_HOST_DEVICE Around around(glm::ivec2 pixel) const {
        Around all;
        SVO_UNROLL
        for (int tap = 0; tap < 9; ++tap) {
            const glm::ivec2 offset = glm::ivec2(tap % 3, tap / 3) - 1;
            const glm::ivec2 other = glm::clamp(pixel + offset, glm::ivec2(0), job.film.size - 1);
            const glm::vec4 value = flat(pixels[job.film.index(other)]) * scale;
            const glm::vec2 near = glm::max(1.0F - glm::abs(glm::vec2(offset) + job.aim - 0.5F), 0.0F);
            all.least = glm::min(all.least, value);
            all.most = glm::max(all.most, value);
            all.centred += value * (near.x * near.y);
            const float own = depth(job.film.index(other));
            if (own < all.nearest) all.nearest_pixel = other;
            all.nearest = glm::min(all.nearest, own);
            all.farthest = glm::max(all.farthest, own);
        }
        return all;
    }

    /// How far a pixel's sample at that depth was from here in the last picture, and its depth there.
    SVO_HOST_DEVICE glm::vec3 motion(glm::ivec2 pixel, float at_depth) const {
        const glm::vec2 aim = glm::vec2(pixel) + job.aim;
        const Ray ray = job.camera.through(glm::vec2(job.film.origin) + aim);
        return job.past.camera.see(ray.origin + ray.direction * at_depth) - glm::vec3(aim, 0);
    }

    SVO_HOST_DEVICE glm::vec4 past_pixel(glm::vec2 place) const {
        const glm::vec2 corner = glm::floor(place - 0.5F);
        const glm::vec2 share = place - 0.5F - corner;
        const glm::vec4 across = PastCamera::spline(share.x, 0.7F);
        const glm::vec4 down = PastCamera::spline(share.y, 0.7F);
        glm::vec4 sum(0);
        SVO_UNROLL
        for (int tap = 0; tap < 16; ++tap) {
            const glm::ivec2 at(tap % 4, tap / 4);
            sum += flat(job.past.history.pixels[job.past.camera.index(glm::ivec2(corner) + at - 1)]) *
                   (across[at.x] * down[at.y]);
        }
        return sum;
    }

    /// The samples that the past is worth at most. It is less true where the view turns quickly about the
    /// surface, where the pixel does not move with the edge beside it, and on a face that is new.
    SVO_HOST_DEVICE float trust(std::uint32_t i, glm::ivec2 leader, float lead_depth, glm::vec2 moved,
                                float width) const {
        const float parallax = glm::length(glm::vec2(motion(leader, lead_depth + width)) - moved);
        const float slip =
            glm::min(glm::length(glm::vec2(motion(job.film.pixel(i), depth(i))) - moved), 1.0F);
        const bool is_new = job.history.light != nullptr && job.film.sums[i].w > 0 &&
                            job.history.light_samples[i] == static_cast<float>(job.samples);
        return kMostSamples * (is_new ? 0.2F : 1) / ((1 + 14 * parallax) * (1 + 4 * slip));
    }

    /// The past's colour for a pixel of a camera that has moved, and the samples that it is worth.
    SVO_HOST_DEVICE float find(std::uint32_t i, const Around& near, glm::vec4& colour) const {
        const Past& past = job.past;
        const glm::ivec2 pixel = job.film.pixel(i);
        const float width = job.camera.pixel_width * (job.camera.orthographic ? 1 : near.nearest);
        // Beside something well in front, the pixel moves with that, as its edge does.
        const bool is_led = depth(i) - near.nearest > 4 * width;
        const glm::ivec2 leader = is_led ? near.nearest_pixel : pixel;
        const float lead_depth = is_led ? near.nearest : depth(i);
        const glm::vec3 moved = motion(leader, lead_depth);
        const glm::vec2 place = glm::vec2(pixel) + 0.5F + glm::vec2(moved);
        if (!past.camera.holds(place)) return 0;

        const glm::vec2 facts = past.history.pixel_facts[past.camera.index(place)];
        const float least_depth =
            (moved.z + near.nearest - lead_depth) * 0.97F - (near.farthest - near.nearest) - 1;
        if (facts.y < least_depth) return 0;  // Something stood in front of it.
        const glm::vec4 there = past_pixel(place);
        colour = glm::clamp(there, near.least, near.most);
        const float strangeness = glm::length(there - colour) / (glm::length(near.most - near.least) + 1e-3F);
        return glm::min(facts.x, trust(i, leader, lead_depth, moved, width)) / (1 + 4 * strangeness);
    }

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        const Around near = around(job.film.pixel(i));
        glm::vec4 before(0);
        float kept = 0;
        if (job.past.is_still) {
            before = flat(job.past.history.pixels[i]);
            kept = job.past.history.pixel_facts[i].x;
        } else if (job.past.history.pixels != nullptr) {
            kept = find(i, near, before);
        }
        kept *= job.settings.reuse;
        const float all = kept + static_cast<float>(job.samples);
        // The guess is blurred, so it gives way to the sample itself as the past adds up.
        const glm::vec4 own = near.centred + (flat(pixels[i]) * scale - near.centred) * (kept / all);
        const glm::vec4 blended = own + (before - own) * (kept / all);
        job.history.pixels[i] = {blended, blended.w};
        job.history.pixel_facts[i] = {all, near.nearest};
    }
};

/// Temporal::quick: the same for a CPU, which takes a fraction of the time. All that keeps ghosts away is
/// that the past must lie within the range of the pixel and the four beside it.
struct ReusePixelsQuickly {
    ReusePixels careful;

    static constexpr float kMostSamples = 2.5F;  // Reading the past along a straight line blurs it.

    struct Seen {
        glm::ivec2 pixel;
        float depth;
    };
    struct Traced {
        Seen seen;
        glm::vec2 place;  // In the last picture.
    };

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const { finish(i, compute(fetch(i))); }

    SVO_HOST_DEVICE Seen fetch(std::uint32_t i) const {
        return {careful.job.film.pixel(i), careful.depth(i)};
    }

    SVO_HOST_DEVICE Traced compute(Seen seen) const {
        return {seen, glm::vec2(seen.pixel) + 0.5F + glm::vec2(careful.motion(seen.pixel, seen.depth))};
    }

    SVO_HOST_DEVICE void finish(std::uint32_t i, const Traced& traced) const {
        const DevelopJob& job = careful.job;
        const Past& past = job.past;
        Quad before{};
        float kept = 0;
        if (past.is_still) {
            before = past.history.pixels[i];
            kept = past.history.pixel_facts[i].x;
        } else if (past.history.pixels != nullptr && past.camera.holds(traced.place)) {
            before = within_range(past_pixel(traced.place), i, traced.seen.pixel);
            kept = kMostSamples;
        }
        kept *= job.settings.reuse;
        const float all = kept + static_cast<float>(job.samples);
        const float share = kept / all;
        job.history.pixels[i] = careful.pixels[i] * (careful.scale * (1 - share)) + before * share;
        job.history.pixel_facts[i] = {all, traced.seen.depth};
    }

    SVO_HOST_DEVICE Quad past_pixel(glm::vec2 place) const {
        const Past& past = careful.job.past;
        const glm::ivec2 after = place + 0.5F;
        const glm::vec2 share = place + 0.5F - glm::vec2(after);
        const auto row = [&](int y) {
            return past.history.pixels[past.camera.index({after.x - 1, y})] * (1 - share.x) +
                   past.history.pixels[past.camera.index({after.x, y})] * share.x;
        };
        return row(after.y - 1) * (1 - share.y) + row(after.y) * share.y;
    }

    SVO_HOST_DEVICE Quad within_range(Quad colour, std::uint32_t i, glm::ivec2 pixel) const {
        const glm::ivec2 size = careful.job.film.size;
        const auto at = [&](bool exists, int offset) {
            return ReusePixels::flat(careful.pixels[i + (exists ? offset : 0)]);
        };
        const glm::vec4 own = at(false, 0);
        const glm::vec4 left = at(pixel.x > 0, -1);
        const glm::vec4 right = at(pixel.x + 1 < size.x, 1);
        const glm::vec4 above = at(pixel.y > 0, -size.x);
        const glm::vec4 below = at(pixel.y + 1 < size.y, size.x);
        const glm::vec4 least = glm::min(glm::min(glm::min(left, right), glm::min(above, below)), own);
        const glm::vec4 most = glm::max(glm::max(glm::max(left, right), glm::max(above, below)), own);
        const glm::vec4 held =
            glm::clamp(ReusePixels::flat(colour), least * careful.scale, most * careful.scale);
        return {held, held.w};
    }
};

}  // namespace voxstage
