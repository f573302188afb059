#include "svo/io/core/json_text.hpp"

#include <nlohmann/json.hpp>

namespace voxstage {

std::string json_string(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string_view json_cause(const std::exception& error) {
    const std::string_view message = error.what();
    return message.substr(message.find("] ") + 2);
}

}  // namespace voxstage
