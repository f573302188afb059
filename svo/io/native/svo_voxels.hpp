#pragma once

#include "svo/io/native/svo_sections.hpp"
#include "svo/scene/scene_data.hpp"
#include "svo/util/output_file.hpp"
#include "voxstage/progress.hpp"

/// The sections of a .svo file that hold its voxels, which are all that differs between the versions.
namespace voxstage::svo {

/// What the other sections say of them.
struct Description {
    glm::ivec3 size;
    std::uint64_t voxel_count;  // Of the first frame.
    std::size_t material_count;
    std::vector<Attribute> palette;  // Empty if every voxel has its own colour.

    /// These throw Error if a material or an entry of the palette is missing.
    void check(std::span<const Attribute> colours) const;
    void check(std::span<const std::uint8_t> indices) const;
};

/// These return a scene with only its tree and attributes. The caller checks the count.
SceneData read_bricks(const Sections& sections, const Description& description, Progress& progress);
SceneData read_arrays(const Sections& sections, const Description& description, Progress& progress);

/// The scene must be packed.
void write_arrays(const SceneData& scene, OutputFile& file, Progress& progress);

}  // namespace voxstage::svo
