#include "svo/render/film/histories.hpp"

namespace voxstage {
namespace {

bool is_lit_alike(RenderSettings before, const RenderSettings& now) {
    before.camera = now.camera;
    before.size = now.size;
    before.window = now.window;
    before.frame = now.frame;
    before.seed = now.seed;
    before.temporal = now.temporal;
    return before == now;
}

float radical_inverse(std::uint32_t index, std::uint32_t base) {
    float value = 0;
    for (float digit = 1; index > 0; index /= base) {
        digit /= static_cast<float>(base);
        value += digit * static_cast<float>(index % base);
    }
    return value;
}

}  // namespace

void Histories::begin_film(const RenderSettings& settings) {
    if (present_.settings) std::swap(past_, present_);
    present_.settings.reset();
    if (settings.temporal == Temporal::off || (past_.settings && !is_lit_alike(*past_.settings, settings)))
        forget();
}

glm::vec2 Histories::first_aim(const RenderSettings& settings) const {
    if (!past_.settings || settings.frame == 0) return glm::vec2(0.5F);
    const std::uint32_t index = settings.frame % 1296;  // Halton's points, which any few frames spread well.
    return glm::vec2(radical_inverse(index, 2), radical_inverse(index, 3)) + 0x1p-12F;
}

void Histories::lend(Backend& backend, const RenderSettings& settings, DevelopJob& job) {
    const bool keeps_light = settings.temporal == Temporal::on;
    const std::size_t count = static_cast<std::size_t>(job.film.size.x) * job.film.size.y;
    const std::size_t bytes_per_pixel =
        sizeof(Quad) + sizeof(glm::vec2) + (keeps_light ? 3 * sizeof(Quad) + sizeof(float) : 0);
    present_.settings.reset();
    void* block = present_.block.reserve(backend, count * bytes_per_pixel);
    History& history = present_.history = {.pixels = carve<Quad>(block, count)};
    if (keeps_light) {
        history.surfaces = job.surfaces = {carve<Quad>(block, count), carve<Quad>(block, count)};
        history.light = carve<Quad>(block, count);
    }
    history.pixel_facts = carve<glm::vec2>(block, count);
    if (keeps_light) history.light_samples = carve<float>(block, count);
    job.history = history;
    if (!past_.settings) return;

    const RenderSettings& before = *past_.settings;
    job.past = {
        past_.history, PastCamera::of(camera_rays(before.camera, before.size), before.film_window()),
        before.camera == settings.camera && before.size == settings.size && before.window == settings.window};
}

}  // namespace voxstage
