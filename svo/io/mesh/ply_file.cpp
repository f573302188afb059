#include "svo/io/mesh/ply_file.hpp"

#include <cmath>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/mesh/statements.hpp"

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
    return {name, sized_name, sizeof(T), [](const char* bytes, bool big_endian) {
                return static_cast<double>(load_value<T>(bytes, big_endian));
            }};
}

/// In the order of PlyFile::Type.
constexpr std::array kPlyTypes{
    type_info<std::int8_t>("char", "int8"),    type_info<std::uint8_t>("uchar", "uint8"),
    type_info<std::int16_t>("short", "int16"), type_info<std::uint16_t>("ushort", "uint16"),
    type_info<std::int32_t>("int", "int32"),   type_info<std::uint32_t>("uint", "uint32"),
    type_info<std::int64_t>("long", "int64"),  type_info<std::uint64_t>("ulong", "uint64"),
    type_info<float>("float", "float32"),      type_info<double>("double", "float64"),
};

PlyFile::Type type_named(std::string_view name) {
    for (std::size_t i = 0; i < kPlyTypes.size(); ++i) {
        if (name == kPlyTypes[i].name || name == kPlyTypes[i].sized_name)
            return static_cast<PlyFile::Type>(i);
    }
    throw failure("the header has the unknown type \"{}\"", excerpt(name));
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

PlyFile::PlyFile(const InputFile& bytes) : reader_(bytes) {
    if (const std::string_view start = reader_.peek(3); without_byte_order_mark(start) != start)
        reader_.take(3);
    const auto is_line_end = [](char c) { return c == '\n' || c == '\r'; };
    if (lower_case(reader_.peek(3).substr(0, 3)) != "ply" ||
        lower_case(trim(reader_.take_until(is_line_end))) != "ply")
        throw failure("not a PLY file");
    // Binary data that starts with the byte 10 must not pass for the second half of a CRLF.
    const bool ends_lines_with_cr = reader_.peek(2).starts_with('\r') && !reader_.peek(2).starts_with("\r\n");
    for (bool ended = false; !ended;) {
        if (reader_.left() == 0) throw failure("the header has no end_header");
        std::string text(reader_.take_until(is_line_end));
        std::ranges::replace_if(text, is_gap, ' ');
        const std::string_view line = trim(text);
        ended = lower_case(line) == "end_header";
        read_header_line(line);
        if (reader_.left() > 0)
            reader_.take(!ends_lines_with_cr && reader_.peek(2).starts_with("\r\n") ? 2 : 1);
    }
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
        // The bits of a packed colour may be a signalling NaN, which would change on the way to a double.
        Property& added = elements_.back().properties.back();
        if (encoding_ != Encoding::text && added.type == Type::float32 &&
            (added.name == "rgb" || added.name == "rgba"))
            added.type = Type::uint32;
    }
}

std::size_t PlyFile::least_bytes(Type type) const {
    return encoding_ == Encoding::text ? 2 : kPlyTypes[static_cast<std::size_t>(type)].bytes;
}

void PlyFile::check_row_counts() const {
    // The last line of text may have no end.
    std::uint64_t room = reader_.left() + (encoding_ == Encoding::text ? 1 : 0);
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
    reader_.take_until([](char c) { return !is_gap(c); });
    const std::string_view word = reader_.take_until([](char c) { return is_gap(c); });
    if (word.empty()) fail_cut_short();
    const auto number = parse_mesh_number(word);
    if (!number) throw failure("\"{}\" is not a number", excerpt(word));
    return *number;
}

double PlyFile::read_number(Type type) {
    if (encoding_ == Encoding::text) return read_text_number();
    const TypeInfo& info = kPlyTypes[static_cast<std::size_t>(type)];
    return info.load(&reader_.take(info.bytes).front(), encoding_ == Encoding::big_endian);
}

void PlyFile::require_end() {
    reader_.take_until([](char c) { return !is_gap(c); });
    if (reader_.left() == 0) return;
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
        if (number * static_cast<double>(least_bytes(property.type)) > static_cast<double>(reader_.left()))
            fail_cut_short();
        row.lists[i].clear();
        for (auto left = static_cast<std::size_t>(number); left > 0; --left)
            row.lists[i].push_back(read_number(property.type));
    }
}

}  // namespace voxstage
