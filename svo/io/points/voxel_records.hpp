#pragma once

#include <string>

#include "svo/scene/scene_data.hpp"
#include "svo/util/error.hpp"
#include "svo/util/output_file.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// A solid takes next to no memory, and could take terabytes as records. Throws Error if they are too many.
template <class Append>
void require_room_for_records(const SceneData& scene, const OutputFile& file, Append append) {
    constexpr std::uint64_t kMaxRecords = UINT32_MAX;
    std::string typical;
    append(typical, scene.tree.size() / 2, Attribute{});
    const std::uint64_t count = scene.tree.voxel_count();
    const double bytes = static_cast<double>(count) * static_cast<double>(typical.size());
    const auto refusal = [&](const std::string& why) {
        return failure("{}: {} voxels would take about {} in this format, {}; use .svo", file.path().string(),
                       count, format_bytes(bytes), why);
    };
    if (count > kMaxRecords) throw refusal(fmt::format("which is written for at most {}", kMaxRecords));
    if (const auto room = static_cast<double>(file.room()); bytes > room)
        throw refusal(fmt::format("and the disk has {} free", format_bytes(room)));
}

/// Writes a record for each voxel, which `append(bytes, cell, attribute)` adds to a buffer of bounded size.
template <class Append>
void write_voxel_records(const SceneData& scene, OutputFile& file, Progress& progress, Append append) {
    require_room_for_records(scene, file, append);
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
