#include "svo/render/film/accumulator.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "svo/render/camera/cutaway.hpp"
#include "svo/scene/environment.hpp"

namespace voxstage {
namespace {

/// The widest that level of detail lets a node look, in pixels. Most look narrower, as tiers differ fourfold.
constexpr float kCoarsestPixels = 1.5F;

/// From the eye to the nearest and the farthest point of the scene's box.
glm::vec2 depth_range(glm::vec3 eye, glm::vec3 size) {
    return {glm::distance(eye, glm::clamp(eye, glm::vec3(0), size)),
            glm::length(glm::max(eye, size - eye)) + 1};
}

/// A world is seen from a player's height, however wide it is.
float occlusion_reach(const SceneData& scene) {
    constexpr float kBlocks = 4;
    return scene.blocks ? kBlocks * static_cast<float>(scene.blocks->cells) : peak(scene.tree.size()) / 16;
}

/// How many of `count` samples go together next, as a power of two.
std::uint32_t sample_bits_for(Shading shading, std::uint32_t count) {
    // A heat map shows warps of neighbouring pixels, however many samples are asked for.
    return is_heat_map(shading) ? 0 : highest_bit(std::min(count, kSamplesAtOnce));
}

/// Cuts `count` items off the front of a block. Taking the most aligned first keeps all aligned.
template <class T>
T* carve(void*& block, std::size_t count) {
    T* items = static_cast<T*>(block);
    block = items + count;
    return items;
}

}  // namespace

void* Accumulator::Block::reserve(Backend& backend, std::size_t needed) {
    if (needed > bytes) {
        *this = {};  // The old and the new need not fit together.
        *this = {backend.allocate(needed), needed};
    }
    return memory.get();
}

Accumulator::Accumulator(Backend& backend, ResidentScene scene)
    : backend_(backend), scene_(std::move(scene)), srgb_(backend.share(std::as_bytes(srgb_table()))) {}

void Accumulator::add_samples(const RenderSettings& settings, std::uint32_t count, FrameProfile* profile) {
    check(settings);
    SampleJob job = make_job(settings);
    if (settings != settings_) restart();
    settings_ = settings;
    job.film = reserve_film(settings.film_window());
    for (; count > 0; count -= job.sample_count()) {
        job.sample = std::exchange(samples_, 0);  // A call that fails has spoilt the film.
        job.sample_bits = sample_bits_for(job.shading, count);
        if (job.sample + job.sample_count() > Beams::kFirstSample)
            job.beams = job.sample <= Beams::kFirstSample ? find_beams(job) : last_job_.beams;
        run(job, profile);
        last_job_ = job;
        samples_ = job.sample + job.sample_count();
    }
}

void Accumulator::find_lanes(const RenderSettings& settings, std::uint32_t count, FrameProfile& profile) {
    check(settings);
    restart();
    SampleJob job = make_job(settings);
    job.film = {.size = settings.film_window().size, .origin = settings.film_window().origin};
    profile.count_lanes = true;
    for (; job.sample < count; job.sample += job.sample_count()) {
        job.sample_bits = sample_bits_for(job.shading, count - job.sample);
        backend_.find_lanes(job, profile);
    }
}

Beams Accumulator::find_beams(const SampleJob& job) {
    // A heat map shows whole walks, and a coarse ray may stop before the beam does.
    if (!job.camera.is_pinhole() || is_heat_map(job.shading) || job.camera_query != Query::closest) return {};
    Beams beams = Beams::over({job.film.origin, job.film.size});
    beams.clear = static_cast<float*>(beam_block_.reserve(backend_, beams.count() * sizeof(float)));
    return backend_.find_beams({job.scene.tree, job.camera, beams}) ? beams : Beams{};
}

void Accumulator::run(const SampleJob& job, FrameProfile* profile) {
    backend_.run(job, profile);
    if (profile != nullptr) profile->samples += job.sample_count();
}

SampleJob Accumulator::make_job(const RenderSettings& settings) {
    const SceneData& host = scene_.host();
    const Lighting& lighting = settings.lighting;
    const auto any_material = [&](auto is) {
        return std::any_of(host.materials.begin(), host.materials.end(), is);
    };
    SampleJob job{
        .scene = scene_.view(),
        .palette = {static_cast<const float*>(srgb_.get()), scene_.materials()},
        .camera = camera_rays(settings.camera, settings.size),
        .sky = lighting.environment ? Sky{.environment = share_environment(lighting)} : daylight(lighting),
        .ground = {settings.ground.enabled, srgb_to_linear(settings.ground.colour)},
        .cutaway = prepared(settings.cutaway),
        .depth_range = depth_range(settings.camera.eye, host.tree.size()),
        .emission_strength = lighting.emission_strength,
        .occlusion_reach = occlusion_reach(host),
        .shading = settings.shading,
        .has_glass = any_material([](const Material& m) { return m.kind == MaterialKind::glass; }),
        .has_emission = any_material([](const Material& m) { return m.emission > 0; }),
        .transparent_background = settings.transparent_background,
        .light_sampling = settings.light_sampling,
        .heat_of_bounce = settings.heat_of_bounce,
        .bounces = settings.bounces,
        .seed = mix_bits(mix_bits(settings.seed + 1) + settings.frame),
        .film = {}};
    if (settings.shading == Shading::path) {
        if (job.has_glass) job.scene.bodies = scene_.bodies(backend_);
        if (settings.light_sampling && lighting.emission_strength > 0) job.lamps = scene_.lamps(backend_);
    } else if (settings.level_of_detail) {
        job.blended = scene_.blended(backend_);
        job.first_blended = host.tree.first_inner_node();
        job.camera_query = Query::coarse;
        float& cone = job.camera.orthographic ? job.scene.cone_start : job.scene.cone;
        cone = kCoarsestPixels * job.camera.pixel_width;
    }
    return job;
}

EnvironmentView Accumulator::share_environment(const Lighting& lighting) {
    if (lighting.environment != environment_) {
        environment_ = nullptr;
        environment_radiance_ = backend_.share(std::as_bytes(lighting.environment->radiance()));
        environment_sums_ = backend_.share(std::as_bytes(lighting.environment->sums()));
        environment_ = lighting.environment;
    }
    return {static_cast<const glm::vec3*>(environment_radiance_.get()),
            static_cast<const float*>(environment_sums_.get()), environment_->size(),
            glm::fract(lighting.environment_degrees / 360), lighting.sky_strength};
}

FilmView Accumulator::reserve_film(Window window) {
    const std::size_t count = static_cast<std::size_t>(window.size.x) * window.size.y;
    void* block = film_block_.reserve(backend_, count * FilmView::kBytesPerPixel);
    return {carve<Quad>(block, count),
            carve<Quad>(block, count),
            carve<Quad>(block, count),
            carve<float>(block, count),
            window.size,
            window.origin};
}

DevelopJob Accumulator::make_job(const DevelopSettings& settings) {
    if (samples_ == 0) throw std::logic_error("a film without samples cannot be developed");
    check(settings);
    DevelopJob job{last_job_.film,
                   last_job_.camera,
                   samples_,
                   settings_.shading,
                   settings_.transparent_background,
                   settings,
                   {}};
    job.settings.denoise &= shows_light(job.shading);
    if (job.settings.denoise) {
        const std::size_t count = pixel_count();
        void* block = denoise_block_.reserve(backend_, count * DenoiseBuffers::kBytesPerPixel);
        job.denoise = {carve<Quad>(block, count), carve<Quad>(block, count), carve<Quad>(block, count),
                       carve<Quad>(block, count)};
    }
    return job;
}

void Accumulator::develop(const DevelopSettings& settings, Rgba8* pixels, FrameProfile* profile) {
    DevelopJob job = make_job(settings);
    job.pixels = pixels;
    backend_.run(job, profile);
}

void Accumulator::read_pixels(const DevelopSettings& settings, std::span<Rgba8> pixels,
                              FrameProfile* profile) {
    void* picture = picture_block_.reserve(backend_, pixel_count() * sizeof(Rgba8));
    develop(settings, static_cast<Rgba8*>(picture), profile);
    backend_.download(std::as_writable_bytes(pixels.first(pixel_count())), picture);
}

void Accumulator::read_linear(const DevelopSettings& settings, std::span<glm::vec4> pixels,
                              FrameProfile* profile) {
    DevelopJob job = make_job(settings);
    job.linear = static_cast<Quad*>(picture_block_.reserve(backend_, pixel_count() * sizeof(Quad)));
    backend_.run(job, profile);
    backend_.download(std::as_writable_bytes(pixels.first(pixel_count())), job.linear);
}

}  // namespace voxstage
