#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <glm/vec3.hpp>

#include "svo/io/core/bytes.hpp"

/// Small files put together byte by byte from each format's specification, without the project's writers.
namespace voxstage::test {

template <class... T>
std::string little(const T&... values) {
    std::string bytes;
    append_values(bytes, values...);
    return bytes;
}

template <class T>
std::string big(T value) {
    const std::string bytes = little(value);
    return {bytes.rbegin(), bytes.rend()};
}

using VoxDict = std::map<std::string, std::string>;
std::string vox_dict(const VoxDict& entries);
std::string vox_chunk(const std::string& id, const std::string& content);
std::string vox_file(const std::string& chunks, int version = 150);
std::string vox_model(glm::ivec3 size, const std::vector<std::array<std::uint8_t, 4>>& voxels);
std::string vox_transform(int id, int child, const VoxDict& frame = {}, int layer = 0,
                          const VoxDict& node = {});
std::string vox_group(int id, const std::vector<int>& children);
std::string vox_shape(int id, int model);

std::string npy_file(std::string_view type, std::string_view shape, std::string_view data,
                     bool fortran = false);

struct QbFlags {
    int bgra = 0;
    int right_handed = 1;
    int compressed = 0;
};
std::string qb_header(QbFlags flags, int matrices);
std::string qb_matrix(glm::ivec3 size, glm::ivec3 position, const std::vector<std::uint32_t>& words);

std::string gzip(std::string_view bytes);
std::string nbt_tag(char type, const std::string& name, const std::string& payload);
std::string nbt_compound(const std::string& name, const std::string& members);

/// These two give NBT that is not yet compressed.
std::string schem_file(int version, glm::ivec3 size, const std::vector<std::string>& palette,
                       const std::vector<int>& blocks);
std::string litematic_file(glm::ivec3 position, glm::ivec3 size, const std::vector<std::string>& palette,
                           const std::vector<int>& blocks);

/// A .vox model of one voxel.
inline const std::string kDot = vox_model({1, 1, 1}, {{0, 0, 0, 1}});

}  // namespace voxstage::test
