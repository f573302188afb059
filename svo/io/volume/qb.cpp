// Qubicle's .qb: named matrices of colours at whole positions, with x changing fastest, then y.

#include "svo/io/core/formats.hpp"
#include "svo/io/core/stream_reader.hpp"
#include "svo/io/volume/run_list.hpp"

namespace voxstage {
namespace {

struct QbHeader {
    std::uint32_t version;  // Unchecked: the layout has never changed, and other editors write their own.
    std::uint32_t is_bgra;
    std::uint32_t is_right_handed;
    std::uint32_t is_compressed;
    std::uint32_t alpha_is_side_mask;  // Either way, only an alpha of 0 is empty: a buried voxel has 1.
    std::uint32_t matrix_count;
};

std::optional<Attribute> qb_colour(std::uint32_t word, const QbHeader& header) {
    auto [r, g, b, alpha] = std::bit_cast<std::array<std::uint8_t, 4>>(word);
    if (header.is_bgra != 0) std::swap(r, b);
    return alpha != 0 ? std::optional(Attribute{r, g, b}) : std::nullopt;
}

void read_plain_slice(StreamReader& reader, const QbHeader& header, std::uint64_t cells, RunList& runs) {
    std::uint32_t last = 0;
    std::uint64_t repeats = 0;
    for (; cells > 0; --cells, ++repeats) {
        const auto word = reader.read<std::uint32_t>();
        if (word != last) runs.add(std::exchange(repeats, 0), qb_colour(std::exchange(last, word), header));
    }
    runs.add(repeats, qb_colour(last, header));
}

void read_packed_slice(StreamReader& reader, const QbHeader& header, std::uint64_t cells, RunList& runs) {
    constexpr std::uint32_t kRunFollows = 2;
    constexpr std::uint32_t kEndOfSlice = 6;
    std::uint64_t left = cells;
    for (auto word = reader.read<std::uint32_t>(); word != kEndOfSlice; word = reader.read<std::uint32_t>()) {
        std::uint32_t count = 1;
        if (word == kRunFollows) {
            count = reader.read<std::uint32_t>();
            word = reader.read<std::uint32_t>();
        }
        if (count > left) throw failure("a slice holds more than its {} cells", cells);
        runs.add(count, qb_colour(word, header));
        left -= count;
    }
    runs.add(left, std::nullopt);  // A slice may end early.
}

}  // namespace

SceneData read_qb(const InputFile& file, const LoadOptions& options, Progress& progress) {
    const auto header = StreamReader(file).read<QbHeader>();
    if ((header.is_bgra | header.is_right_handed | header.is_compressed | header.alpha_is_side_mask) > 1) {
        throw failure("not a Qubicle .qb file");
    }
    const auto read_slice = header.is_compressed != 0 ? read_packed_slice : read_plain_slice;
    std::uint64_t unread = 0;
    const auto read = [&](RunList& runs) {
        StreamReader reader(file, sizeof header);
        for (std::uint32_t matrix = 0; matrix < header.matrix_count; ++matrix) {
            reader.take(reader.read<std::uint8_t>());  // The name.
            const glm::ivec3 size = checked_size(reader.read<glm::uvec3>());
            const glm::ivec3 position = checked_position(reader.read<glm::ivec3>());
            runs.start_grid({position, position + size}, header.is_right_handed == 0);
            const std::uint64_t cells = std::uint64_t(size.x) * size.y;
            if (cells == 0 && header.is_compressed == 0) continue;
            for (int z = 0; z < size.z; ++z) {
                progress.report("reading", reader.fraction_read());
                read_slice(reader, header, cells, runs);
            }
        }
        unread = reader.left();
    };
    SceneData scene = RunList::import({0, 1, 2}, read, options, progress);
    if (unread > 0) {
        progress.warn(
            fmt::format("the {} bytes after matrix {}, which the header says is the last, are left out",
                        unread, header.matrix_count));
    }
    return scene;
}

}  // namespace voxstage
