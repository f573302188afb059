#include "app/common/hit_check.hpp"

#include <array>
#include <bit>
#include <random>

#include "svo/render/camera/camera.hpp"
#include "svo/render/settings.hpp"
#include "svo/trace/host_view.hpp"
#include "svo/trace/surface.hpp"

namespace voxstage {
namespace {

/// No walk gives this, so a ray that a schedule drops cannot pass for traced.
constexpr WalkHit kUntraced{.t = -1};

}  // namespace

HitCheck::HitCheck(Renderer& renderer, const RenderSettings& view, std::uint32_t samples)
    : renderer_(renderer),
      backend_(Internals::backend(renderer)),
      scene_(Internals::resident(renderer.scene(), backend_)),
      view_(view),
      samples_(samples) {
    // These heat maps are meant to differ between schedules.
    if (is_heat_map(view_.shading)) view_.shading = Shading::flat;

    const CameraRays camera = camera_rays(view.camera, view.size);
    std::vector<Ray> primary;
    for (int y = 0; y < view.size.y; ++y) {
        for (int x = 0; x < view.size.x; ++x) primary.push_back(camera.through(glm::vec2(x, y) + 0.5F));
    }
    add_set(Query::closest, primary);

    const TraceScene host = host_view(scene_.host());
    std::minstd_rand random(view.seed);
    std::uniform_real_distribution<float> jitter(-0.99F, 0.99F);
    std::vector<Ray> shadow;
    std::vector<Ray> bounce;
    for (std::size_t i = 0; i < primary.size(); ++i) {
        const WalkHit& hit = sets_.front().hits[i];
        if (!hit.found() || hit == kUntraced) continue;
        const Surface<float> surface = find_surface(host, primary[i], hit);
        const glm::vec3 origin = spawn_point(host.tree, primary[i], surface);
        const glm::vec3 scatter{jitter(random), jitter(random), jitter(random)};
        shadow.push_back({.origin = origin, .direction = view.lighting.sun_direction});
        bounce.push_back({.origin = origin, .direction = glm::vec3(surface.normal) + scatter});
    }
    add_set(Query::any, shadow);
    add_set(Query::closest, bounce);
    light_ = render();
}

std::uint64_t HitCheck::count_differing_hits() const {
    std::uint64_t count = 0;
    for (const RaySet& set : sets_) {
        const std::vector<WalkHit> hits = trace(set);
        for (std::size_t i = 0; i < hits.size(); ++i) {
            const bool same = set.query == Query::any ? hits[i].t == set.hits[i].t : hits[i] == set.hits[i];
            if (!same || hits[i] == kUntraced) ++count;
        }
    }
    return count;
}

std::uint64_t HitCheck::count_differing_pixels() const {
    using Bits = std::array<std::uint32_t, 4>;
    const std::vector<glm::vec4> light = render();
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < light.size(); ++i) {
        if (std::bit_cast<Bits>(light[i]) != std::bit_cast<Bits>(light_[i])) ++count;
    }
    return count;
}

void HitCheck::add_set(Query query, const std::vector<Ray>& rays) {
    if (rays.empty()) return;
    RaySet set{query, backend_.allocate(rays.size() * sizeof(Ray)), std::vector<WalkHit>(rays.size())};
    backend_.upload(set.rays.get(), std::as_bytes(std::span(rays)));
    set.hits = trace(set);
    ray_count_ += rays.size();
    sets_.push_back(std::move(set));
}

std::vector<WalkHit> HitCheck::trace(const RaySet& set) const {
    std::vector<WalkHit> hits(set.hits.size(), kUntraced);
    const Memory there = backend_.allocate(hits.size() * sizeof(WalkHit));
    backend_.upload(there.get(), std::as_bytes(std::span(hits)));
    backend_.trace(scene_.view(),
                   {set.query, static_cast<const Ray*>(set.rays.get()), static_cast<WalkHit*>(there.get()),
                    static_cast<std::uint32_t>(hits.size())},
                   nullptr);
    backend_.download(std::as_writable_bytes(std::span(hits)), there.get());
    return hits;
}

std::vector<glm::vec4> HitCheck::render() const {
    std::vector<glm::vec4> light(static_cast<std::size_t>(view_.size.x) * view_.size.y);
    renderer_.restart();
    renderer_.add_samples(view_, samples_);
    renderer_.read_linear(light);
    return light;
}

}  // namespace voxstage
