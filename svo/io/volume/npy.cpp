#include "svo/io/volume/npy.hpp"

#include <cmath>
#include <limits>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/text.hpp"

namespace voxstage {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kMaxHeaderBytes = 1 << 16;

struct Half {
    std::uint16_t bits;

    explicit operator double() const {
        const int exponent = (bits >> 10) & 31;
        const int fraction = bits & 1023;
        double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
        if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
        return (bits >> 15) != 0 ? -size : size;
    }
};

using Decoder = void (*)(const char* items, bool big_endian, std::span<double> values);

template <class T>
void decode_as(const char* items, bool big_endian, std::span<double> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = static_cast<double>(load_value<T>(items + i * sizeof(T), big_endian));
    }
}

Decoder find_decoder(char kind, std::size_t item_size) {
    struct Type {
        char kind;
        std::size_t size;
        Decoder decoder;
    };
    static constexpr std::array<Type, 12> kTypes{{{'b', 1, decode_as<std::uint8_t>},
                                                  {'u', 1, decode_as<std::uint8_t>},
                                                  {'u', 2, decode_as<std::uint16_t>},
                                                  {'u', 4, decode_as<std::uint32_t>},
                                                  {'u', 8, decode_as<std::uint64_t>},
                                                  {'i', 1, decode_as<std::int8_t>},
                                                  {'i', 2, decode_as<std::int16_t>},
                                                  {'i', 4, decode_as<std::int32_t>},
                                                  {'i', 8, decode_as<std::int64_t>},
                                                  {'f', 2, decode_as<Half>},
                                                  {'f', 4, decode_as<float>},
                                                  {'f', 8, decode_as<double>}}};
    for (const Type& type : kTypes) {
        if (type.kind == kind && type.size == item_size) return type.decoder;
    }
    return nullptr;
}

/// What follows `key` and its colon in the header, which is a Python dictionary.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
    const std::size_t colon = dictionary.find(':', dictionary.find(key));
    if (colon == std::string_view::npos) throw failure("the header has no '{}'", key);
    return trim(dictionary.substr(colon + 1));
}

void parse_type(std::string_view value, NpyHeader& header) {
    const std::string_view type =
        value.substr(0, value.find_first_of(",}"));  // Such as '<f4', in its quotes.
    if (type.size() == 5 && std::string_view("<>|=").find(type[1]) != std::string_view::npos) {
        header.big_endian = type[1] == '>';
        header.kind = type[2];
        header.item_size = type[3] - '0';
        if (find_decoder(header.kind, header.item_size) != nullptr) return;
    }
    throw failure("the array's type is {}; only booleans, integers and floats can be read", excerpt(type));
}

std::vector<std::uint64_t> parse_shape(std::string_view value) {
    const std::size_t end = value.find(')');
    if (!value.starts_with('(') || end == std::string_view::npos) throw failure("the shape is not a tuple");
    std::vector<std::string_view> fields;
    split_fields(value.substr(1, end - 1), ',', fields);
    std::vector<std::uint64_t> shape;
    for (std::string_view field : fields) {
        if (field.ends_with('L')) field.remove_suffix(1);  // Python 2 marked long integers.
        const auto length = parse_number<std::uint64_t>(field);
        if (!length) throw failure("the shape holds \"{}\"", excerpt(field));
        shape.push_back(*length);
    }
    return shape;
}

std::string tuple_text(std::span<const std::uint64_t> shape) {
    std::string text;
    for (const std::uint64_t length : shape) text += fmt::format("{}{}", text.empty() ? "" : ", ", length);
    return fmt::format("({}{})", text, shape.size() == 1 ? "," : "");
}

}  // namespace

void NpyHeader::decode(const char* items, std::span<double> values) const {
    find_decoder(kind, item_size)(items, big_endian, values);
}

std::string NpyHeader::shape_text() const {
    return tuple_text(shape);
}

NpyHeader read_npy_header(const InputFile& file) {
    const std::uint64_t file_size = file.size();
    const std::string start = file.part(0, std::min<std::uint64_t>(file_size, kMaxHeaderBytes)).read();
    if (!start.starts_with(kMagic)) throw failure("not a NumPy .npy file");
    ByteReader reader(std::string_view(start).substr(kMagic.size()), "the header");
    const auto version = reader.read<std::uint8_t>();
    reader.take(1);
    if (version < 1 || version > 3) throw failure("version {} of the .npy format is not supported", version);
    const std::string_view dictionary =
        reader.take(version == 1 ? reader.read<std::uint16_t>() : reader.read<std::uint32_t>());

    NpyHeader header;
    parse_type(value_of(dictionary, "descr"), header);
    header.fortran_order = value_of(dictionary, "fortran_order").starts_with("True");
    header.shape = parse_shape(value_of(dictionary, "shape"));
    header.data_offset = start.size() - reader.rest().size();

    auto bytes = static_cast<double>(header.item_size);
    for (const std::uint64_t length : header.shape) bytes *= static_cast<double>(length);
    if (!(bytes <= static_cast<double>(file_size - header.data_offset))) {
        throw failure("the file ends early: an array of shape {} takes {:.0f} bytes, and {} are there",
                      excerpt(header.shape_text()), bytes, file_size - header.data_offset);
    }
    return header;
}

NpyReader::NpyReader(const std::filesystem::path& path) : file_(path), header_(read_npy_header(file_)) {}

std::span<const double> NpyReader::read_rows(std::size_t max_rows) {
    const std::uint64_t total = header_.shape.at(0);
    const std::size_t columns = header_.shape.size() > 1 ? header_.shape[1] : 1;
    const std::size_t rows = std::min<std::uint64_t>(max_rows, total - rows_read_);
    values_.resize(rows * columns);
    if (header_.fortran_order) {
        std::vector<double> column_values(rows);
        for (std::size_t column = 0; column < columns; ++column) {
            read_items(column * total + rows_read_, column_values);
            for (std::size_t row = 0; row < rows; ++row) values_[row * columns + column] = column_values[row];
        }
    } else {
        read_items(rows_read_ * columns, values_);
    }
    rows_read_ += rows;
    return values_;
}

void NpyReader::read_items(std::uint64_t first, std::span<double> values) {
    bytes_.resize(values.size() * header_.item_size);
    file_.read(header_.data_offset + first * header_.item_size, bytes_);
    header_.decode(bytes_.data(), values);
}

NpyWriter::NpyWriter(const std::filesystem::path& path, std::string_view type,
                     std::vector<std::uint64_t> row_shape)
    : file_(path), type_(type), shape_(std::move(row_shape)), row_bytes_(type.back() - '0') {
    for (const std::uint64_t length : shape_) row_bytes_ *= length;
    shape_.insert(shape_.begin(), 0);
    file_.write(npy_file_header(type_, shape_));
}

void NpyWriter::append(const void* rows, std::uint64_t row_count) {
    file_.write(rows, row_count * row_bytes_);
    shape_[0] += row_count;
}

void NpyWriter::commit() {
    file_.stream().seekp(0);
    file_.write(npy_file_header(type_, shape_));
    file_.commit();
}

std::string npy_file_header(std::string_view type, std::span<const std::uint64_t> shape) {
    // Always 128 bytes, which aligns the data and lets the final shape replace the first.
    constexpr std::uint16_t kDictionaryBytes = 118;
    std::string header(kMagic);
    append_values(header, std::uint8_t{1}, std::uint8_t{0}, kDictionaryBytes);
    const std::string dictionary =
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}", type, tuple_text(shape));
    return header + fmt::format("{:<{}}\n", dictionary, kDictionaryBytes - 1);
}

}  // namespace voxstage
