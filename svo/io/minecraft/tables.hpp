#pragma once

#include <optional>
#include <string_view>
#include <vector>

/// The tables of assets/minecraft, which are compiled in.
namespace voxstage::minecraft {

extern const std::string_view kBiomesTable;
extern const std::string_view kBlocksTable;
extern const std::string_view kNumberedTable;
extern const std::string_view kShapesTable;
extern const std::string_view kTexturesTable;

using Words = std::vector<std::string_view>;

/// The lines under "[heading]" or, without one, all. Comments and blank lines are left out.
std::vector<Words> rows_of(std::string_view table, std::string_view heading = {});

/// The parts of `text` between separators, empty ones too.
Words split_at(std::string_view text, char separator);

/// A * at either end of the pattern stands for any text.
bool name_matches(std::string_view pattern, std::string_view name);

/// Rows of a value and the patterns of the names that have it.
class NameRules {
public:
    NameRules(std::string_view table, std::string_view heading) : rows_(rows_of(table, heading)) {}

    /// The value of the first row that matches.
    std::optional<std::string_view> find(std::string_view name) const;

private:
    std::vector<Words> rows_;
};

}  // namespace voxstage::minecraft
