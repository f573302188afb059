// The compressed points of a .laz file, through LASzip.

#include <memory>

#if VOXSTAGE_LASZIP
#include <laszip/laszip_api.h>
#endif

#include "svo/io/points/las.hpp"
#include "svo/util/error.hpp"

namespace voxstage {

#if VOXSTAGE_LASZIP

void read_laz_points(const std::filesystem::path& path, std::uint64_t count, const TakeLasPoint& take) {
    laszip_POINTER reader = nullptr;
    if (laszip_create(&reader) != 0) throw std::bad_alloc();
    const auto close = [](laszip_POINTER open) {
        laszip_close_reader(open);
        laszip_destroy(open);
    };
    const std::unique_ptr<void, decltype(close)> owner(reader, close);
    const auto check = [&](laszip_I32 status) {
        if (status == 0) return;
        laszip_CHAR* cause = nullptr;
        laszip_get_error(reader, &cause);
        throw failure("the file is cut short or damaged: LASzip says \"{}\"", cause != nullptr ? cause : "");
    };

    laszip_BOOL is_compressed = 0;
    laszip_point* point = nullptr;
    check(laszip_decompress_selective(reader, laszip_DECOMPRESS_SELECTIVE_Z |
                                                  laszip_DECOMPRESS_SELECTIVE_CLASSIFICATION |
                                                  laszip_DECOMPRESS_SELECTIVE_RGB));
    check(laszip_open_reader(reader, path.c_str(), &is_compressed));
    check(laszip_get_point_pointer(reader, &point));
    for (std::uint64_t i = 0; i < count; ++i) {
        check(laszip_read_point(reader));
        const bool is_extended = point->extended_point_type != 0;
        take({{point->X, point->Y, point->Z},
              {point->rgb[0], point->rgb[1], point->rgb[2]},
              is_extended ? point->extended_classification : point->classification});
    }
}

#else

void read_laz_points(const std::filesystem::path& /*path*/, std::uint64_t /*count*/,
                     const TakeLasPoint& /*take*/) {
    throw failure(
        "this build of voxstage cannot read LAZ: install LASzip and build it again, or unpack the file to "
        ".las");
}

#endif

}  // namespace voxstage
