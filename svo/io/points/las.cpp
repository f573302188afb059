// Lidar in the LAS format of the ASPRS, versions 1.0 to 1.4.

#include "svo/io/points/las.hpp"

#include "svo/build/point_cloud.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/core/stream_reader.hpp"
#include "svo/io/mesh/vertices.hpp"

namespace voxstage {
namespace {

struct LasFormat {
    std::size_t least_bytes;
    std::size_t colour_offset;  // 0 if it has none.
};

constexpr std::array<LasFormat, 11> kLasFormats{{{20, 0},
                                                 {28, 0},
                                                 {26, 20},
                                                 {34, 28},
                                                 {57, 0},
                                                 {63, 28},
                                                 {30, 0},
                                                 {36, 30},
                                                 {38, 30},
                                                 {59, 0},
                                                 {67, 30}}};
constexpr std::size_t kFirstExtendedFormat = 6;

struct LasHeader {
    std::size_t format = 0;
    bool is_compressed = false;
    std::size_t point_bytes = 0;
    std::uint64_t points_offset = 0;
    std::uint64_t count = 0;
    glm::dvec3 scale{1};
    glm::dvec3 offset{0};
};

LasHeader read_las_header(const InputFile& file) {
    StreamReader start(file);
    const std::string_view bytes = start.peek(375);
    if (!bytes.starts_with("LASF")) throw failure("not a LAS file: it does not start with \"LASF\"");
    const auto read = [&]<class T>(std::size_t offset, T& to) {
        ByteReader reader(bytes, "the header");
        reader.take(offset);
        to = reader.read<T>();
    };
    std::array<std::uint8_t, 2> version{};
    std::uint32_t points_offset = 0;
    std::uint8_t format = 0;
    std::uint16_t point_bytes = 0;
    std::uint32_t old_count = 0;
    LasHeader header;
    read(24, version);
    read(96, points_offset);
    read(104, format);
    read(105, point_bytes);
    read(107, old_count);
    read(131, header.scale);
    read(155, header.offset);
    if (version[0] != 1) throw failure("version {}.{} of LAS cannot be read", version[0], version[1]);
    if (version[1] >= 4) read(247, header.count);
    if (header.count == 0) header.count = old_count;

    constexpr int kCompressionBits = 0xC0;
    header.format = format & ~kCompressionBits;
    header.is_compressed = (format & kCompressionBits) != 0;
    header.point_bytes = point_bytes;
    header.points_offset = points_offset;
    if (header.format >= kLasFormats.size()) throw failure("there is no point format {}", header.format);
    if (point_bytes < kLasFormats[header.format].least_bytes)
        throw failure("a point of format {} does not fit in {} bytes", header.format, point_bytes);
    if (!std::isnormal(header.scale.x * header.scale.y * header.scale.z))
        throw failure("the header's scale is 0 or not a number");
    if (points_offset > file.size() ||
        (!header.is_compressed && header.count > (file.size() - points_offset) / point_bytes))
        throw failure("the header claims {} points, more than the file holds: it is cut short or damaged",
                      header.count);
    return header;
}

/// LASzip crashes at a list of items or a table of chunks that is not where it should be.
void check_laz_layout(const InputFile& file, const LasHeader& header) {
    const std::string records = file.part(0, header.points_offset).read();
    const std::size_t name = records.find("laszip encoded");
    if (name == std::string::npos)
        throw failure("the points are compressed, but the record of LASzip is missing");
    ByteReader record(std::string_view(records).substr(name), "the record of LASzip");
    record.take(18);
    const auto length = record.read<std::uint16_t>();
    record.take(32);
    const auto compressor = record.read<std::uint16_t>();
    record.take(30);
    if (length != 34 + 6 * record.read<std::uint16_t>()) throw failure("the record of LASzip is damaged");

    constexpr int kFirstWithChunks = 2;
    if (compressor < kFirstWithChunks) return;
    auto table = StreamReader(file, header.points_offset).read<std::uint64_t>();
    if (table == UINT64_MAX)
        table = StreamReader(file, file.size() - 8).read<std::uint64_t>();  // Written as a stream.
    if (table > header.points_offset && table <= file.size() - 8) {
        const auto [version, chunks] = StreamReader(file, table).read<std::array<std::uint32_t, 2>>();
        if (version == 0 && chunks <= (table - header.points_offset) / header.point_bytes + 1) return;
    }
    throw failure("the table of chunks is missing: the file is cut short or damaged");
}

void read_las_points(const InputFile& file, const LasHeader& header, const TakeLasPoint& take) {
    const bool is_extended = header.format >= kFirstExtendedFormat;
    const std::size_t colour_offset = kLasFormats[header.format].colour_offset;
    StreamReader reader(file, header.points_offset);
    for (std::uint64_t i = 0; i < header.count; ++i) {
        const std::string_view record = reader.take(header.point_bytes);
        constexpr int kOldClassBits = 0x1F;
        LasPoint point{.position = load_value<glm::ivec3>(&record.front()),
                       .classification =
                           static_cast<std::uint8_t>(is_extended ? record[16] : record[15] & kOldClassBits)};
        if (colour_offset != 0) point.colour = load_value<glm::vec<3, std::uint16_t>>(&record[colour_offset]);
        take(point);
    }
}

/// For scans without colours.
Attribute class_colour(std::uint8_t classification) {
    // Never classified, unclassified, ground, three heights of plants, building, noise, key point, water,
    // rail, road.
    constexpr std::array<std::uint32_t, 12> kStandard{0xC8C8C8, 0xC8C8C8, 0xA98A62, 0xA5C46A,
                                                      0x6BA34F, 0x3D7A3C, 0xC9664F, 0xE04FD0,
                                                      0xA98A62, 0x4A86C8, 0x6B5B55, 0x707070};
    return classification < kStandard.size() ? from_rgb(kStandard[classification])
                                             : label_colour(classification);
}

}  // namespace

SceneData parse_las(const InputFile& file, const std::filesystem::path& path, const LoadOptions& options,
                    Progress& progress) {
    const LasHeader header = read_las_header(file);
    if (header.is_compressed) check_laz_layout(file, header);
    ColourRange range(false);  // The fields have 16 bits, but many writers put 8 in them.
    bool has_colours = false;  // And others leave them 0.
    const auto read = [&](const TakePoint& take) {
        const auto convert = [&](const LasPoint& point) {
            range.include(point.colour);
            has_colours = has_colours || point.colour != glm::uvec3(0);
            const Attribute plain = class_colour(point.classification);
            take({glm::dvec3(point.position) * header.scale + header.offset,
                  has_colours ? range.to_bytes(point.colour) : Rgba(plain.r, plain.g, plain.b, 255),
                  point.classification});
        };
        if (header.is_compressed) return read_laz_points(path, header.count, convert);
        read_las_points(file, header, convert);
    };
    return voxelize_cloud(read, options, progress);
}

SceneData read_las(const std::filesystem::path& path, const LoadOptions& options, Progress& progress) {
    return parse_las(InputFile(path), path, options, progress);
}

}  // namespace voxstage
