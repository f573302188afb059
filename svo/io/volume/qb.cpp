// Qubicle's .qb: named matrices of colours at whole positions, with x changing fastest, then y.

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/volume/run_list.hpp"

namespace voxstage {
namespace {

struct QbHeader {
    std::uint32_t version;
    std::uint32_t is_bgra;
    std::uint32_t is_right_handed;
    std::uint32_t is_compressed;
    std::uint32_t alpha_is_side_mask;  // Either way, only an alpha of 0 is empty.
    std::uint32_t matrix_count;
};

void read_matrix(ByteReader& reader, const QbHeader& header, RunList& runs) {
    constexpr std::uint32_t kRunFollows = 2;
    constexpr std::uint32_t kEndOfSlice = 6;
    reader.take(reader.read<std::uint8_t>());  // The name.
    const glm::ivec3 size = checked_size(reader.read<glm::uvec3>());
    const glm::ivec3 position = checked_position(reader.read<glm::ivec3>());
    runs.start_grid({position, position + size}, {0, 1, 2});

    const auto add = [&](std::uint64_t first, std::uint64_t count, std::uint32_t word) {
        auto [r, g, b, alpha] = std::bit_cast<std::array<std::uint8_t, 4>>(word);
        if (header.is_bgra != 0) std::swap(r, b);
        if (alpha != 0) runs.add(first, count, {r, g, b});
    };
    const std::uint64_t slice = std::uint64_t(size.x) * size.y;
    if (header.is_compressed == 0) {
        for (std::uint64_t cell = 0; cell < slice * size.z; ++cell)
            add(cell, 1, reader.read<std::uint32_t>());
        return;
    }
    for (int z = 0; z < size.z; ++z) {
        std::uint64_t cell = 0;
        for (auto word = reader.read<std::uint32_t>(); word != kEndOfSlice;
             word = reader.read<std::uint32_t>()) {
            std::uint32_t count = 1;
            if (word == kRunFollows) {
                count = reader.read<std::uint32_t>();
                word = reader.read<std::uint32_t>();
            }
            if (count > slice - cell) throw failure("a slice holds more than its {} cells", slice);
            add(z * slice + cell, count, word);
            cell += count;
        }
    }
}

}  // namespace

SceneData read_qb(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    ByteReader reader(bytes, "the file");
    const auto header = reader.read<QbHeader>();
    if ((header.is_bgra | header.is_right_handed | header.is_compressed | header.alpha_is_side_mask) > 1) {
        throw failure("not a Qubicle .qb file");
    }
    RunList runs;
    for (std::uint32_t matrix = 0; matrix < header.matrix_count; ++matrix) read_matrix(reader, header, runs);
    if (header.is_right_handed == 0) runs.mirror_z();
    return runs.import(options, progress);
}

}  // namespace voxstage
