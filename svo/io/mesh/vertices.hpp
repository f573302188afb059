#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "svo/build/mesh.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

// What the parsers share in gathering a mesh's vertices.
namespace voxstage {

/// Throws Error unless `items` can grow by `extra`, within the memory and within 32-bit indices.
template <class T>
void make_room(std::vector<T>& items, std::uint64_t extra) {
    if (extra <= items.capacity() - items.size()) return;
    if (extra >= UINT32_MAX - items.size())
        throw failure("the mesh is past the limit of {} vertices or triangles", UINT32_MAX - 1);
    const std::size_t room =
        std::min<std::size_t>(std::max(items.size() + extra, 2 * items.size()), UINT32_MAX - 1);
    require_memory(static_cast<double>(room * sizeof(T)), "reading the mesh");
    items.reserve(room);
}

/// Gives equal vertices one index, for files that repeat them for each triangle: that would take three times
/// the memory. It looks only among those that it added to the mesh itself.
class Welder {
public:
    explicit Welder(Mesh& mesh) : mesh_(mesh), first_(static_cast<std::uint32_t>(mesh.positions.size())) {}

    /// `colour` is null if the mesh has no vertex colours.
    std::uint32_t add(glm::dvec3 position, const Rgba* colour = nullptr);

private:
    static constexpr std::uint32_t kFree = UINT32_MAX;

    std::uint32_t& slot_of(glm::dvec3 position, const Rgba* colour);

    Mesh& mesh_;
    std::uint32_t first_;
    std::vector<std::uint32_t> slots_;  // An open-addressed hash table of vertices, at most half full.
};

/// Whether most of a file's vertices must be repeats. Triangles that share them have half a vertex each, and
/// quads one.
constexpr bool worth_welding(std::uint64_t vertices, std::uint64_t faces) {
    return faces > 0 && vertices > faces + faces / 2;
}

/// The vertices of a file whose faces refer to them by number, welded if that is worth it.
class VertexList {
public:
    /// The mesh must have no vertices yet.
    VertexList(Mesh& mesh, std::uint64_t count, bool weld);

    /// `colour` is null if the mesh has no vertex colours.
    void add(glm::dvec3 position, const Rgba* colour);

    /// Frees what only add() needs.
    void finish() { welder_.reset(); }

    std::size_t size() const { return welded_.empty() ? mesh_.positions.size() : welded_.size(); }

    /// From the file's numbering to the mesh's.
    std::uint32_t operator[](std::uint32_t number) const {
        return welded_.empty() ? number : welded_[number];
    }

private:
    Mesh& mesh_;
    std::optional<Welder> welder_;
    std::vector<std::uint32_t> welded_;
};

std::uint64_t position_hash(glm::dvec3 position);

/// Text holds more digits than the floats that it was printed from. Rounding to those gives a model the same
/// cells as in a binary format. It is not done if a cell could show it, as with a survey far from the origin.
void round_to_floats_if_harmless(std::span<glm::dvec3> positions);

/// Finds what value means full brightness, which formats leave open, from all the colours of a file.
class ColourRange {
public:
    /// `real` says that the file's type could hold fractions.
    explicit ColourRange(bool real) : real_(real) {}

    void include(glm::vec3 colour);

    /// 1, 255 or 65,535.
    float full() const;

    Rgba to_bytes(glm::vec3 colour) const;

private:
    bool real_;
    bool fractions_ = false;
    float greatest_ = 0;
};

/// MeshLab writes white for colours that were never set, and those must not hide any others.
inline bool is_all_white(std::span<const Rgba> colours) {
    return std::ranges::all_of(colours, [](Rgba colour) { return colour == Rgba(255); });
}

/// Clamped to [0, 1], with 0 for NaN.
inline float unit_clamped(double value) {
    return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0;
}

/// Makes a surface glow with a radiance of `glow`. `linear` says that it is not yet sRGB. A voxel has one
/// colour, so a surface that is `painted`, by a texture or vertex colours, glows in that. False if a hue is
/// lost by it.
[[nodiscard]] bool add_glow(MeshSurface& surface, glm::dvec3 glow, bool painted, bool linear);
inline constexpr const char* kHueOfGlow =
    "the hue of emission (textured and painted faces glow in their own)";

}  // namespace voxstage
