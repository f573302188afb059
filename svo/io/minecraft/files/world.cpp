// A world of Java Edition, or one region of it. It is only ever read.

#include <algorithm>

#include <glm/gtc/constants.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "svo/io/core/formats.hpp"
#include "svo/io/minecraft/block_scene.hpp"
#include "svo/io/minecraft/files/chunk.hpp"
#include "svo/io/minecraft/files/level.hpp"
#include "svo/io/minecraft/files/numbered.hpp"
#include "svo/io/minecraft/files/region_file.hpp"
#include "svo/util/error.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace minecraft {
namespace {

struct StoredChunk {
    const RegionFile* region;
    glm::ivec2 within;

    glm::ivec2 place() const { return region->corner().value_or(glm::ivec2(0)) + within; }
};

/// How many chunks of natural terrain fit, by those of docs/performance.md.
std::size_t chunks_that_fit(const LoadOptions& options, const CellBox& bounds) {
    constexpr double kSceneBytes = 250e3;
    constexpr double kPeakBytes = 400e3;
    constexpr double kUsualHeight = 128;
    double chunks = static_cast<double>(available_memory()) / 2 / kPeakBytes;
    if (options.gpu_memory) chunks = std::min(chunks, static_cast<double>(*options.gpu_memory) / kSceneBytes);
    const double share = std::min((bounds.size().y + 2.0 * kSectionSide) / kUsualHeight, 1.0);
    return static_cast<std::size_t>(std::max(chunks / share, 1.0));
}

class WorldReader {
public:
    WorldReader(const LoadOptions& options, Progress& progress)
        : options_(options), progress_(progress), import_(options, true, progress) {}

    SceneData read(const std::vector<RegionFile>& regions, const std::optional<Stance>& start) && {
        for (const RegionFile& region : regions) list_chunks(region);
        choose_part(start);
        read_chunks();
        if (import_.grid.sections().empty()) explain_emptiness();
        if (damaged_ > kMostNamed)
            progress_.warn(fmt::format("{} more damaged chunks are left out", damaged_ - kMostNamed));
        const std::optional<Stance> standing = start ? stand_clear(*start) : std::nullopt;
        SceneData scene = std::move(import_).build();
        if (standing) scene.cameras.push_back(camera_of(*standing, scene));
        return scene;
    }

private:
    static constexpr std::size_t kMostNamed = 10;

    bool is_chosen(glm::ivec2 first_chunk, int chunks) const {
        const glm::ivec2 low = first_chunk * kSectionSide;
        const glm::ivec2 high = low + chunks * kSectionSide;
        return !(import_.grid.bounds() &
                 CellBox{{low.x, -kMaxCoordinate, low.y}, {high.x, kMaxCoordinate, high.y}})
                    .empty();
    }

    void leave_out(const std::string& what, const std::string& cause) {
        if (damaged_ == 0) first_damage_ = cause;
        if (++damaged_ <= kMostNamed) progress_.warn(fmt::format("{} is left out: {}", what, cause));
    }

    void list_chunks(const RegionFile& region) {
        if (region.corner() && !is_chosen(*region.corner(), 32)) return;
        try {
            for (const glm::ivec2 within : region.chunks()) {
                const StoredChunk chunk{&region, within};
                if (!region.corner() || is_chosen(chunk.place(), 1)) chunks_.push_back(chunk);
            }
        } catch (const Error& error) {
            leave_out(region.path().filename().string(), error.what());
        }
    }

    /// If the chunks do not all fit, keeps the largest square of them around the start.
    void choose_part(const std::optional<Stance>& start) {
        CellBox box;
        for (const StoredChunk& chunk : chunks_)
            box = box | CellBox{{chunk.place(), 0}, {chunk.place() + 1, 1}};
        const int widest = kMaxSide / import_.cells() / kSectionSide;
        const std::size_t most = chunks_that_fit(options_, import_.grid.bounds());
        const bool is_too_wide = std::max(box.size().x, box.size().y) > widest;
        if (chunks_.empty() || (chunks_.size() <= most && !is_too_wide)) return;

        glm::ivec2 centre = start
                                ? glm::floor(glm::dvec2(start->feet.x, start->feet.z) / double{kSectionSide})
                                : glm::dvec2(0);
        const auto distance = [&](const StoredChunk& chunk) {
            const glm::ivec2 apart = glm::abs(chunk.place() - centre);
            return std::max(apart.x, apart.y);
        };
        centre = std::ranges::min(chunks_, {}, distance).place();
        std::vector<int> distances(chunks_.size());
        std::ranges::transform(chunks_, distances.begin(), distance);
        std::ranges::sort(distances);
        const int radius = std::min((widest - 1) / 2, most < distances.size() ? distances[most] - 1 : widest);
        std::erase_if(chunks_, [&](const StoredChunk& chunk) { return distance(chunk) > radius; });

        const glm::ivec2 low = (centre - radius) * kSectionSide;
        const glm::ivec2 last = (centre + radius + 1) * kSectionSide - 1;
        const std::string why = is_too_wide
                                    ? fmt::format("is over {} blocks wide, the most at {} --block-cells",
                                                  widest * kSectionSide, import_.cells())
                                    : "is too large for the memory";
        progress_.warn(
            fmt::format("the world {}, so {} of its {} chunks are opened: --area {},{},{},{}. Choose another "
                        "part with --area and --heights",
                        why, chunks_.size(), distances.size(), low.x, low.y, last.x, last.y));
    }

    Chunk read_chunk(const StoredChunk& stored) const {
        Chunk chunk = Chunk::parse(stored.region->read(stored.within), import_.grid.bounds());
        constexpr int kFarthest = kMaxCoordinate / kSectionSide;
        // The game has moved it, and used its sectors for another.
        if ((chunk.place & 31) != stored.within ||
            glm::clamp(chunk.place, -kFarthest, kFarthest) != chunk.place)
            throw failure("chunk {},{} is in its place", chunk.place.x, chunk.place.y);
        if (stored.region->corner()) chunk.place = stored.place();
        return chunk;
    }

    void read_chunks() {
        struct Result {
            Chunk chunk;
            std::string damage;
        };
        std::vector<Result> results(chunks_.size());
        bool has_numbered = false;
        const auto read_one = [&](std::size_t i) {
            try {
                results[i].chunk = read_chunk(chunks_[i]);
            } catch (const Error& error) {
                results[i].damage = error.what();
            }
        };
        parallel_in_order(chunks_.size(), read_one, [&](std::size_t i) {
            Result result = std::move(results[i]);
            if (!result.damage.empty()) {
                const glm::ivec2 place = chunks_[i].place();
                leave_out(fmt::format("chunk {},{} of {}", place.x, place.y,
                                      chunks_[i].region->path().filename().string()),
                          result.damage);
            }
            finished_ += result.chunk.is_finished ? 1 : 0;
            unfinished_ += result.damage.empty() && !result.chunk.is_finished ? 1 : 0;
            has_numbered |= result.chunk.is_numbered;
            std::move(result.chunk).put_into(import_.grid);
            progress_.report("reading chunks", static_cast<double>(i) / static_cast<double>(chunks_.size()));
        });
        if (has_numbered) join_neighbours(import_.grid);
    }

    void explain_emptiness() const {
        if (damaged_ > 0 && finished_ + unfinished_ == 0)
            throw failure("no chunk can be read: {}", first_damage_);
        if (finished_ == 0 && unfinished_ > 0) {
            progress_.warn(fmt::format("the scene is empty: the game has finished none of these {} chunks",
                                       unfinished_));
        } else {
            progress_.warn(options_.area || options_.heights
                               ? "no block lies within that --area and those --heights"
                               : "its chunks hold no blocks");
        }
    }

    /// Nothing if it is outside the part that was read. A spawn point may be buried, and is then lifted.
    std::optional<Stance> stand_clear(Stance stance) const {
        const auto eye = [&] { return glm::ivec3(glm::floor(stance.feet + glm::dvec3(0, kEyeHeight, 0))); };
        const glm::ivec2 chunk = glm::ivec2(eye().x, eye().z) >> 4;
        if (std::ranges::find(chunks_, chunk, &StoredChunk::place) == chunks_.end() ||
            (import_.grid.bounds() & CellBox{eye(), eye() + 1}).empty())
            return std::nullopt;
        while (stance.name == "Spawn" && import_.grid.at(eye()) != 0) ++stance.feet.y;
        return stance;
    }

    static SceneCamera camera_of(const Stance& stance, const SceneData& scene) {
        constexpr double kGameFov = 70;
        constexpr double kBlocksAhead = 8;
        const double yaw = glm::radians(stance.yaw);
        const double pitch = glm::radians(std::clamp(stance.pitch, -89.0, 89.0));
        const glm::dvec3 eye = stance.feet + glm::dvec3(0, kEyeHeight, 0);
        const glm::dvec3 ahead(-std::sin(yaw) * std::cos(pitch), -std::sin(pitch),
                               std::cos(yaw) * std::cos(pitch));
        const glm::dmat4 to_cells = glm::inverse(scene.source_from_cells);
        return {stance.name, to_cells * glm::dvec4(eye, 1),
                to_cells * glm::dvec4(eye + ahead * kBlocksAhead, 1), kGameFov};
    }

    const LoadOptions& options_;
    Progress& progress_;
    BlockImport import_;
    std::vector<StoredChunk> chunks_;
    std::size_t finished_ = 0;
    std::size_t unfinished_ = 0;
    std::size_t damaged_ = 0;
    std::string first_damage_;
};

}  // namespace
}  // namespace minecraft

SceneData read_region(const std::filesystem::path& path, const LoadOptions& options, Progress& progress) {
    return minecraft::WorldReader(options, progress).read({minecraft::RegionFile(path)}, std::nullopt);
}

SceneData read_world(const std::filesystem::path& path, const LoadOptions& options, Progress& progress) {
    using namespace minecraft;
    std::error_code ignored;
    const Level level = find_level(is_directory(path, ignored) ? path : absolute(path, ignored).parent_path(),
                                   options.dimension, progress);
    std::vector<RegionFile> regions;
    for (const std::filesystem::path& file : files_in(level.regions, ".mca")) {
        if (regions.emplace_back(file).corner()) continue;
        progress.warn(file.filename().string() + " is left out: a region's name is like r.0.0.mca");
        regions.pop_back();
    }
    return WorldReader(options, progress).read(regions, level.start);
}

}  // namespace voxstage
