#include "svo/io/mesh/ply_file.hpp"

#include <cmath>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/text.hpp"

namespace voxstage {
namespace {

struct TypeInfo {
    std::string_view name;
    std::string_view sized_name;
    std::size_t bytes;
    double (*load)(const char* bytes, bool big_endian);
};

template <class T>
constexpr TypeInfo type_info(std::string_view name, std::string_view sized_name) {
    return {name, sized_name, sizeof(T),
            [](const char* bytes, bool big_endian) -> double { return load_value<T>(bytes, big_endian); }};
}

/// In the order of PlyFile::Type.
constexpr std::array kPlyTypes{
    type_info<std::int8_t>("char", "int8"),    type_info<std::uint8_t>("uchar", "uint8"),
    type_info<std::int16_t>("short", "int16"), type_info<std::uint16_t>("ushort", "uint16"),
    type_info<std::int32_t>("int", "int32"),   type_info<std::uint32_t>("uint", "uint32"),
    type_info<float>("float", "float32"),      type_info<double>("double", "float64"),
};

PlyFile::Type type_named(std::string_view name) {
    for (std::size_t i = 0; i < kPlyTypes.size(); ++i) {
        if (name == kPlyTypes[i].name || name == kPlyTypes[i].sized_name)
            return static_cast<PlyFile::Type>(i);
    }
    throw failure("the header has the unknown type \"{}\"", excerpt(name));
}

[[noreturn]] void fail_short() {
    throw failure("the file ends early: it is cut short or damaged");
}

bool is_space(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

}  // namespace

std::optional<std::size_t> PlyFile::Element::find(std::initializer_list<std::string_view> names,
                                                  bool list) const {
    for (std::size_t i = 0; i < properties.size(); ++i) {
        const bool named = std::find(names.begin(), names.end(), properties[i].name) != names.end();
        if (named && properties[i].length_type.has_value() == list) return i;
    }
    return std::nullopt;
}

PlyFile::PlyFile(std::string_view bytes) : rest_(without_byte_order_mark(bytes)) {
    const std::string_view first_line = take_line(rest_);
    if (lower_case(trim(first_line)) != "ply") throw failure("not a PLY file");
    const bool ends_lines_with_cr = rest_.data()[-1] == '\r';
    for (std::string_view line; lower_case(trim(line = take_line(rest_))) != "end_header";) {
        if (rest_.empty()) throw failure("the header has no end_header");
        read_header_line(trim(line));
    }
    // Binary data that starts with the byte 10 would have passed for the second half of a CRLF.
    if (ends_lines_with_cr && rest_.data()[-1] == '\n') rest_ = {rest_.data() - 1, rest_.size() + 1};
    if (encoding_ == Encoding::unknown) throw failure("the header names no known format");
    check_row_counts();
}

void PlyFile::read_header_line(std::string_view line) {
    const std::string lower = lower_case(line);
    std::vector<std::string_view> words;
    split_fields(lower, ' ', words);
    if (words.size() < 2) return;
    if (words[0] == "format") {
        if (words[1] == "ascii") encoding_ = Encoding::text;
        if (words[1] == "binary_little_endian") encoding_ = Encoding::little_endian;
        if (words[1] == "binary_big_endian") encoding_ = Encoding::big_endian;
    } else if (words[0] == "comment" && words[1] == "texturefile") {
        texture_names_.emplace_back(trim(line.substr(lower.find(words[1]) + words[1].size())));
    } else if (words[0] == "element") {
        const auto rows = words.size() == 3 ? parse_number<std::uint64_t>(words[2]) : std::nullopt;
        if (!rows) throw failure("the header has the malformed line \"{}\"", excerpt(line));
        elements_.push_back({.name = std::string(words[1]), .rows = *rows, .properties = {}});
    } else if (words[0] == "property") {
        const bool list = words[1] == "list";
        if (elements_.empty() || words.size() < (list ? 5U : 3U)) {
            throw failure("the header has the malformed line \"{}\"", excerpt(line));
        }
        elements_.back().properties.push_back(
            {.name = std::string(words[list ? 4 : 2]),
             .type = type_named(words[list ? 3 : 1]),
             .length_type = list ? std::optional(type_named(words[2])) : std::nullopt});
    }
}

std::size_t PlyFile::least_bytes(Type type) const {
    return encoding_ == Encoding::text ? 2 : kPlyTypes[static_cast<std::size_t>(type)].bytes;
}

void PlyFile::check_row_counts() const {
    // The last line of text may have no end.
    std::uint64_t room = rest_.size() + (encoding_ == Encoding::text ? 1 : 0);
    for (const Element& element : elements_) {
        if (element.rows == 0) continue;
        std::uint64_t row_bytes = 0;
        for (const Property& property : element.properties)
            row_bytes += least_bytes(property.length_type.value_or(property.type));
        if (row_bytes == 0 || element.rows > room / row_bytes) {
            throw failure(
                "the header claims {} rows of \"{}\", more than the file holds: it is cut short or damaged",
                element.rows, excerpt(element.name));
        }
        room -= element.rows * row_bytes;
    }
}

double PlyFile::read_text_number() {
    const auto first = std::find_if_not(rest_.begin(), rest_.end(), is_space);
    const std::string_view word(first, std::find_if(first, rest_.end(), is_space));
    if (word.empty()) fail_short();
    rest_.remove_prefix(first - rest_.begin() + word.size());
    const auto number = parse_number<double>(word);
    if (!number) throw failure("\"{}\" is not a number", excerpt(word));
    return *number;
}

double PlyFile::read_number(Type type) {
    if (encoding_ == Encoding::text) return read_text_number();
    const TypeInfo& info = kPlyTypes[static_cast<std::size_t>(type)];
    if (rest_.size() < info.bytes) fail_short();
    const double number = info.load(&rest_.front(), encoding_ == Encoding::big_endian);
    rest_.remove_prefix(info.bytes);
    return number;
}

void PlyFile::require_end() const {
    if (std::all_of(rest_.begin(), rest_.end(), [](char c) { return is_space(c) || c == 0; })) return;
    throw failure("the file holds more than its header describes, so its rows cannot be trusted");
}

void PlyFile::read_row(const Element& element, Row& row) {
    row.numbers.resize(element.properties.size());
    row.lists.resize(element.properties.size());
    for (std::size_t i = 0; i < element.properties.size(); ++i) {
        const Property& property = element.properties[i];
        const double number = row.numbers[i] = read_number(property.length_type.value_or(property.type));
        if (!property.length_type) continue;
        if (!(number >= 0) || number != std::floor(number)) throw failure("a list has the length {}", number);
        if (number * static_cast<double>(least_bytes(property.type)) > static_cast<double>(rest_.size()))
            fail_short();
        row.lists[i].clear();
        for (auto left = static_cast<std::size_t>(number); left > 0; --left)
            row.lists[i].push_back(read_number(property.type));
    }
}

}  // namespace voxstage
