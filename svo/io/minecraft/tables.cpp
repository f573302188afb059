#include "svo/io/minecraft/tables.hpp"

#include "svo/io/core/text.hpp"

namespace voxstage::minecraft {

constexpr std::string_view kBiomesTable =
#include "biomes.inc"
    ;
constexpr std::string_view kBlocksTable =
#include "blocks.inc"
    ;
constexpr std::string_view kNumberedTable =
#include "numbered.inc"
    ;
constexpr std::string_view kShapesTable =
#include "shapes.inc"
    ;
constexpr std::string_view kTexturesTable =
#include "textures.inc"
    ;

std::vector<Words> rows_of(std::string_view table, std::string_view heading) {
    std::vector<Words> rows;
    for (std::string_view under; !table.empty();) {
        const std::string_view line = trim(take_line(table));
        if (line.starts_with('[')) {
            under = line.substr(1, line.size() - 2);
        } else if (under == heading && !line.empty() && !line.starts_with('#')) {
            split_fields(line, ' ', rows.emplace_back());
        }
    }
    return rows;
}

Words split_at(std::string_view text, char separator) {
    Words parts;
    for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
        end = text.find(separator);
        parts.push_back(text.substr(0, end));
    }
    return parts;
}

bool name_matches(std::string_view pattern, std::string_view name) {
    const bool any_start = pattern.starts_with('*');
    const bool any_end = pattern.ends_with('*');
    if (any_start) pattern.remove_prefix(1);
    if (any_end) pattern.remove_suffix(1);
    if (any_start) return any_end ? name.find(pattern) != std::string_view::npos : name.ends_with(pattern);
    return any_end ? name.starts_with(pattern) : name == pattern;
}

std::optional<std::string_view> NameRules::find(std::string_view name) const {
    for (const Words& row : rows_) {
        for (std::size_t i = 1; i < row.size(); ++i) {
            if (name_matches(row[i], name)) return row[0];
        }
    }
    return std::nullopt;
}

}  // namespace voxstage::minecraft
