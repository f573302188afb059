#include "svo/io/mesh/vertices.hpp"

#include <bit>
#include <cfloat>
#include <cmath>
#include <string_view>

#include <glm/common.hpp>

#include "svo/scene/colour.hpp"

namespace voxstage {

std::uint64_t position_hash(glm::dvec3 position) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(&position), sizeof position});
}

std::uint32_t& Welder::slot_of(glm::dvec3 position, const Rgba* colour) {
    using Bits = std::array<std::uint64_t, 3>;  // Which are equal for NaN too.
    const std::uint64_t hash =
        position_hash(position) +
        (colour != nullptr ? std::bit_cast<std::uint32_t>(*colour) * 0x9E3779B9ULL >> 8 : 0);
    for (std::uint64_t i = hash;; ++i) {
        std::uint32_t& slot = slots_[i & (slots_.size() - 1)];
        if (slot == kFree) return slot;
        if (std::bit_cast<Bits>(mesh_.positions[slot]) != std::bit_cast<Bits>(position)) continue;
        if (colour == nullptr || mesh_.colours[slot] == *colour) return slot;
    }
}

std::uint32_t Welder::add(glm::dvec3 position, const Rgba* colour) {
    if (2 * (mesh_.positions.size() - first_) >= slots_.size()) {
        const std::size_t size = std::max<std::size_t>(2 * slots_.size(), 64);
        require_memory(static_cast<double>(size * sizeof(std::uint32_t)), "reading the mesh");
        slots_ = std::vector(size, kFree);
        for (std::uint32_t vertex = first_; vertex < mesh_.positions.size(); ++vertex)
            slot_of(mesh_.positions[vertex], colour != nullptr ? &mesh_.colours[vertex] : nullptr) = vertex;
    }
    std::uint32_t& slot = slot_of(position, colour);
    if (slot != kFree) return slot;
    make_room(mesh_.positions, 1);
    slot = static_cast<std::uint32_t>(mesh_.positions.size());
    mesh_.positions.push_back(position);
    if (colour != nullptr) mesh_.colours.push_back(*colour);
    return slot;
}

VertexList::VertexList(Mesh& mesh, std::uint64_t count, bool weld) : mesh_(mesh) {
    // Six triangles meet at the average vertex, and a few more lie on borders and seams.
    make_room(mesh.positions, weld ? count / 5 : count);
    if (!weld) return;
    welder_.emplace(mesh);
    make_room(welded_, count);
}

void VertexList::add(glm::dvec3 position, const Rgba* colour) {
    if (colour != nullptr) make_room(mesh_.colours, mesh_.positions.capacity() - mesh_.colours.size());
    if (welder_) return welded_.push_back(welder_->add(position, colour));
    mesh_.positions.push_back(position);
    if (colour != nullptr) mesh_.colours.push_back(*colour);
}

void round_to_floats_if_harmless(std::span<glm::dvec3> positions) {
    glm::dvec3 low(DBL_MAX);
    glm::dvec3 high(-DBL_MAX);
    for (const glm::dvec3 position : positions) {
        low = glm::min(low, position);
        high = glm::max(high, position);
    }
    const double farthest = std::max({-low.x, -low.y, -low.z, high.x, high.y, high.z});
    const double longest = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
    // A float is off by 2^-24 of itself at most, and the finest cell is 2^-16 of the longest side.
    constexpr double kMostSidesAway = 16;
    if (!(farthest <= kMostSidesAway * longest && farthest < FLT_MAX && longest > 1e-30)) return;
    for (glm::dvec3& position : positions) position = glm::vec3(position);
}

void ColourRange::include(glm::vec3 colour) {
    for (const float value : {colour.r, colour.g, colour.b}) {
        if (!std::isfinite(value)) continue;
        greatest_ = std::max(greatest_, value);
        fractions_ = fractions_ || value != std::floor(value);
    }
}

float ColourRange::full() const {
    constexpr float kBrightestHighlight = 16;  // Fractions that overshoot 1 a little are still fractions.
    if (real_ && greatest_ <= (fractions_ ? kBrightestHighlight : 1)) return 1;
    return greatest_ <= (fractions_ ? 2 * 255 : 256) ? 255 : 65535;
}

Rgba ColourRange::to_bytes(glm::vec3 colour) const {
    Rgba bytes(255);
    for (int channel = 0; channel < 3; ++channel)
        bytes[channel] = static_cast<std::uint8_t>(std::lround(unit_clamped(colour[channel] / full()) * 255));
    return bytes;
}

bool add_glow(MeshSurface& surface, glm::dvec3 glow, bool painted, bool linear) {
    const double strongest = std::max({glow.r, glow.g, glow.b});
    if (!(strongest > 0)) return true;
    // In quarters, so that near-black glows light no lamps, and a byte can number the materials.
    const float emission = surface.material.emission =
        static_cast<float>(std::round(std::min(strongest, 1e9) * 4) / 4);
    if (emission == 0) return true;
    if (painted) return std::min({glow.r, glow.g, glow.b}) > 0.9 * strongest;
    for (int channel = 0; channel < 3; ++channel) {
        const float encoded = surface.colour[channel] / 255;
        const float base = linear ? srgb_to_linear(encoded) : encoded;
        // A dim glow shares the colour with the base, so that the surface looks right in a light of 1.
        const float share =
            unit_clamped(emission < 1 ? (base + glow[channel]) / (1 + emission) : glow[channel] / strongest);
        surface.colour[channel] = 255 * (linear ? linear_to_srgb(share) : share);
    }
    return true;
}

}  // namespace voxstage
