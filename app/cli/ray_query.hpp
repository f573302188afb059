#pragma once

#include "app/files/ray_io.hpp"
#include "voxstage/ray_caster.hpp"

namespace voxstage {

/// Some rows of `raycast`'s table.
struct AnswerRows {
    std::size_t count = 0;
    TableWriter::FillRow fill;
};

/// What `raycast` asks of each ray, and the columns that answer it.
struct RayQuery {
    enum class Kind : std::uint8_t { hit, length, stretches, contains };
    static constexpr std::string_view kKinds = "hit|length|stretches|contains";

    Kind kind = Kind::hit;
    Space space = Space::cells;
    Normals normals = Normals::face;
    bool with_labels = false;

    /// Throws UsageError if the options do not go together.
    std::string header() const;

    /// `first` is the number of the first ray in its file.
    AnswerRows answer(const Scene& scene, const RayCaster& caster, std::span<const PreciseRay> rays,
                      std::uint64_t first) const;
};

}  // namespace voxstage
