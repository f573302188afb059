#pragma once

#include <string_view>

/// Files that the build puts into the program.
namespace voxstage::viewer::embedded {

extern const std::string_view present_vert;
extern const std::string_view present_frag;
extern const std::string_view regular_font;
extern const std::string_view medium_font;

}  // namespace voxstage::viewer::embedded
