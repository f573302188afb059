#pragma once

#include <string>

#include "svo/scene/scene_data.hpp"
#include "svo/util/output_file.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// Writes a record for each voxel, which `append(bytes, cell, attribute)` adds to a buffer of bounded size.
template <class Append>
void write_voxel_records(const SceneData& scene, OutputFile& file, Progress& progress, Append append) {
    constexpr std::size_t kBufferBytes = 1 << 20;
    const AttributeView attributes = scene.attributes.view();
    std::string bytes;
    std::uint64_t written = 0;
    progress.report("writing", 0);
    scene.tree.for_each_voxel([&](glm::ivec3 cell, std::uint32_t slot) {
        append(bytes, cell, attributes[slot]);
        ++written;
        if (bytes.size() < kBufferBytes) return;
        file.write(bytes);
        bytes.clear();
        progress.report("writing", double(written) / double(scene.tree.voxel_count()));
    });
    file.write(bytes);
    progress.report("writing", 1);
}

}  // namespace voxstage
