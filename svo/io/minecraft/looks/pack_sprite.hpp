#pragma once

#include "svo/io/minecraft/looks/model.hpp"

namespace voxstage::minecraft {

/// A pack's PNG, or the first frame of it if `meta`, its .mcmeta file, says that it is animated. Unless it
/// `is_table`, it is scaled down to what a block's cells can show. Throws Error.
Sprite decode_sprite(std::string_view png, const std::optional<std::string>& meta, bool is_table);

}  // namespace voxstage::minecraft
