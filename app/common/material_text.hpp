#pragma once

#include <string>
#include <string_view>

#include "voxstage/load_options.hpp"

// Colours and materials as the command line spells them. A bad one throws UsageError.
namespace voxstage {

inline constexpr std::string_view kMaterialKinds = "matte|metal|glass|cloud|glow";
inline constexpr std::string_view kMaterialNumbers = "weight|roughness|ior|density|emission|scattering";

/// RRGGBB, with or without a #.
Attribute parse_colour(std::string_view text);

/// The usual one of a kind of kMaterialKinds.
Material material_of_kind(std::string_view kind);

/// Such as "12=metal" or "ff8800=glass,roughness=0.2".
MaterialChoice parse_material_choice(std::string_view text);
std::string spell_out(const MaterialChoice& choice);

}  // namespace voxstage
