#include "svo/io/image/jpeg.hpp"

#include <stb_image_write.h>

namespace voxstage {

void JpegWriter::commit() {
    constexpr int kQuality = 93;  // Above 90, colour keeps its full resolution, which voxels' edges need.
    const auto write = [](void* stream, void* bytes, int count) {
        static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(bytes), count);
    };
    stbi_write_jpg_to_func(write, &file_.stream(), size_.x, size_.y, 4, pixels_.data(), kQuality);
    file_.commit();
}

}  // namespace voxstage
