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

bool shows_same_voxels(const ResidentScene& a, const ResidentScene& b) {
    const Octree& one = a.host().tree;
    const Octree& other = b.host().tree;
    return a.arrays() == b.arrays() && one.view().root == other.view().root && one.box() == other.box();
}

Haze haze_of(const RenderSettings& settings, const SceneData& scene) {
    constexpr float kBlocksInSight = 256;  // A world is as long as a player sees, however much of it is open.
    constexpr float kSkyShare = 0.15F;
    const float length = scene.blocks ? std::min(kBlocksInSight * static_cast<float>(scene.blocks->cells),
                                                 peak(scene.tree.size()))
                                      : peak(scene.tree.size());
    const Background& behind = settings.background;
    const bool shows_sky = !behind.enabled && !settings.transparent_background;
    return {.per_cell = settings.fog.depth / std::max(length, 1.0F),
            .over_sky = settings.fog.colour && shows_sky ? settings.fog.depth * kSkyShare : 0,
            .colour = srgb_to_linear(settings.fog.colour.value_or((behind.top + behind.bottom) / 2.0F)),
            .has_colour = settings.fog.colour || behind.enabled};
}

EnvironmentView view_of(const Lighting& lighting, const void* radiance, const void* sums) {
    return {static_cast<const glm::vec3*>(radiance), static_cast<const float*>(sums),
            lighting.environment->size(), glm::fract(lighting.environment_degrees / 360),
            lighting.sky_strength};
}

}  // namespace

Accumulator::Accumulator(Backend& backend, ResidentScene scene)
    : backend_(backend), scene_(std::move(scene)), srgb_(backend.share(std::as_bytes(srgb_table()))) {}

void Accumulator::set_scene(ResidentScene scene) {
    if (!shows_same_voxels(scene, scene_)) histories_.forget();
    scene_ = std::move(scene);
    restart();
}

void Accumulator::add_samples(const RenderSettings& settings, std::uint32_t count, FrameProfile* profile) {
    check(settings);
    SampleJob job = make_job(settings);
    if (settings != settings_) restart();
    settings_ = settings;
    if (samples_ == 0) histories_.begin_film(settings);
    job.first_aim = samples_ == 0 ? histories_.first_aim(settings) : last_job_.first_aim;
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
        .haze = haze_of(settings, host),
        .edges = settings.edges,
        .shading = settings.shading,
        .has_glass = any_material([](const Material& m) { return m.kind == MaterialKind::glass; }),
        .has_emission = any_material([](const Material& m) { return m.emission > 0; }),
        .transparent_background = settings.transparent_background ||
                                  (settings.background.enabled && !is_heat_map(settings.shading)),
        .light_sampling = settings.light_sampling,
        .heat_of_bounce = settings.heat_of_bounce,
        .bounces = settings.bounces,
        .seed = mix_bits(mix_bits(settings.seed + 1) + settings.frame),
        .film = {}};
    dress(job, settings);
    if (settings.shading == Shading::path || job.clear_glass) {
        if (job.has_glass) job.scene.bodies = scene_.bodies(backend_);
        if (!job.clear_glass && job.has_emission && settings.light_sampling && lighting.emission_strength > 0)
            job.lamps = scene_.lamps(backend_);
    } else if (settings.level_of_detail) {
        job.blended = scene_.blended(backend_);
        job.first_blended = host.tree.first_inner_node();
        job.camera_query = Query::coarse;
        float& cone = job.camera.orthographic ? job.scene.cone_start : job.scene.cone;
        cone = kCoarsestPixels * job.camera.pixel_width;
    }
    return job;
}

/// For the settings that change what the voxels and the ground are.
void Accumulator::dress(SampleJob& job, const RenderSettings& settings) {
    if (settings.clay) {
        static const std::vector<float> colours(256, 0.62F);
        static const std::vector<Material> materials(256);
        if (!clay_materials_) {
            clay_colours_ = backend_.share(std::as_bytes(std::span(colours)));
            clay_materials_ = backend_.share(std::as_bytes(std::span(materials)));
        }
        job.palette = {static_cast<const float*>(clay_colours_.get()),
                       static_cast<const Material*>(clay_materials_.get())};
        job.has_glass = job.has_emission = false;
    }
    job.clear_glass = settings.clear_glass && job.has_glass && job.shading == Shading::lit;
    if (job.clear_glass) job.bounces = 2;  // Direct light, also on what the glass mirrors.
    if (job.ground.enabled && settings.ground.catches_shadows && job.transparent_background) {
        const Lighting& lighting = settings.lighting;
        const Environment* image = lighting.environment.get();
        const Sky on_host =
            image != nullptr
                ? Sky{.environment = view_of(lighting, image->radiance().data(), image->sums().data())}
                : job.sky;
        job.caught_scale = 1 / std::max(open_ground_luminance(on_host), 1e-9F);
    }
}

EnvironmentView Accumulator::share_environment(const Lighting& lighting) {
    if (lighting.environment != environment_) {
        environment_ = nullptr;
        environment_radiance_ = backend_.share(std::as_bytes(lighting.environment->radiance()));
        environment_sums_ = backend_.share(std::as_bytes(lighting.environment->sums()));
        environment_ = lighting.environment;
    }
    return view_of(lighting, environment_radiance_.get(), environment_sums_.get());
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
    DevelopJob job{last_job_.film, last_job_.camera,  settings_.size,
                   samples_,       settings_.shading, last_job_.transparent_background,
                   settings};
    if (!settings_.transparent_background) job.background = settings_.background;
    if (samples_ == 1) job.aim = last_job_.first_aim;
    job.settings.denoise &= shows_light(job.shading);
    if (!shows_light(job.shading)) return job;

    const std::size_t count = pixel_count();
    if (settings_.temporal != Temporal::off) histories_.lend(backend_, settings_, job);
    if (job.settings.denoise || job.history.pixels != nullptr) {
        const bool needs_surfaces = job.settings.denoise && job.history.light == nullptr;
        void* block = denoise_block_.reserve(backend_, count * sizeof(Quad) * (needs_surfaces ? 4 : 2));
        job.front = carve<Quad>(block, count);
        job.back = carve<Quad>(block, count);
        if (needs_surfaces) job.surfaces = {carve<Quad>(block, count), carve<Quad>(block, count)};
    }
    // The levels take a third of the pixels, and more where they are rounded up.
    const std::size_t texels =
        count / 2 + 2 * static_cast<std::size_t>(job.film.size.x + job.film.size.y) + 16;
    if (settings.bloom > 0)
        job.pyramid = static_cast<Quad*>(bloom_block_.reserve(backend_, texels * sizeof(Quad)));
    return job;
}

void Accumulator::run(const DevelopJob& job, FrameProfile* profile) {
    backend_.run(job, profile);
    if (job.history.pixels != nullptr) histories_.keep(settings_);
}

void Accumulator::develop(const DevelopSettings& settings, Rgba8* pixels, FrameProfile* profile) {
    DevelopJob job = make_job(settings);
    job.pixels = pixels;
    run(job, profile);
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
    run(job, profile);
    backend_.download(std::as_writable_bytes(pixels.first(pixel_count())), job.linear);
}

}  // namespace voxstage
