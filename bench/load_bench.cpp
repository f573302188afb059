// Writes large files of the kinds that strain a reader, and measures the time and memory that each takes to
// load.

#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <random>

#include <stb_image_write.h>
#include <sys/wait.h>
#include <unistd.h>

#include "svo/io/scene_io.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

namespace fs = std::filesystem;

class Writer {
public:
    explicit Writer(const fs::path& path) {
        file_.exceptions(std::ios::failbit | std::ios::badbit);
        file_.open(path, std::ios::binary);
    }

    template <class... Args>
    void text(fmt::format_string<Args...> format, Args&&... args) {
        file_ << fmt::format(format, std::forward<Args>(args)...);
    }

    template <class... T>
    void values(const T&... value) {
        (file_.write(reinterpret_cast<const char*>(&value), sizeof(T)), ...);
    }

private:
    std::ofstream file_;
};

/// Coloured returns at random places on a square kilometre of hills, as LAS 1.2.
template <std::uint32_t kPoints>
void write_survey(const fs::path& path) {
    Writer las(path);
    las.text("LASF");
    las.values(std::array<char, 20>{}, std::uint8_t{1}, std::uint8_t{2}, std::array<char, 68>{},
               std::uint16_t{227}, 227, 0, std::uint8_t{2}, std::uint16_t{26}, kPoints, std::array<int, 5>{},
               glm::dvec3(0.001), glm::dvec3(5e5, 6e6, 0), std::array<double, 6>{});
    std::mt19937 random(1);
    for (std::uint32_t i = 0; i < kPoints; ++i) {
        const glm::ivec2 place{random() % 1'000'000, random() % 1'000'000};
        const auto height = static_cast<int>(30'000 * std::sin(place.x * 2e-5) * std::cos(place.y * 1e-5));
        las.values(place, height, std::array<std::uint8_t, 8>{0, 0, 0, 2},
                   glm::vec<3, std::uint16_t>(std::uint16_t(random())));
    }
}

/// A triangle in each object, and a material for each.
template <int kObjects>
void write_objects(const fs::path& path) {
    Writer obj(path);
    Writer mtl(path.parent_path() / "objects.mtl");
    obj.text("mtllib objects.mtl\n");
    for (int i = 0; i < kObjects; ++i) {
        mtl.text("newmtl m{}\nKd {} 0.5 0.5\n", i, i % 10 / 10.0);
        obj.text("o part{0}\nusemtl m{0}\nv {1} {2} 0\nv {1}.9 {2} 0\nv {1} {2}.9 1\nf -3 -2 -1\n", i,
                 i % 500, i / 500);
    }
}

// Rolling ground of ten million triangles.
constexpr std::uint32_t kColumns = 2501;
constexpr std::uint32_t kVertices = kColumns * 2001;
constexpr std::uint32_t kTriangles = 10'000'000;

std::array<float, 3> ground_vertex(std::uint32_t index) {
    const std::uint32_t row = index / kColumns;
    const float x = static_cast<float>(index % kColumns) / 100;
    const float z = static_cast<float>(row) / 100;
    return {x, std::sin(x) * std::cos(z), z};
}

std::array<std::uint32_t, 3> ground_triangle(std::uint32_t index) {
    const std::uint32_t corner = index / 2 + index / 2 / (kColumns - 1);
    if (index % 2 == 0) return {corner, corner + kColumns, corner + 1};
    return {corner + 1, corner + kColumns, corner + kColumns + 1};
}

/// The ground as a list of vertices that its triangles share, or that has three for each.
template <bool kShared>
struct Ground {
    static constexpr std::uint32_t kListed = kShared ? kVertices : 3 * kTriangles;

    static std::array<float, 3> vertex(std::uint32_t i) {
        return ground_vertex(kShared ? i : ground_triangle(i / 3)[i % 3]);
    }
    static std::array<std::uint32_t, 3> triangle(std::uint32_t i) {
        return kShared ? ground_triangle(i) : std::array{3 * i, 3 * i + 1, 3 * i + 2};
    }
};

template <class G>
void write_ground_obj(const fs::path& path) {
    Writer file(path);
    for (std::uint32_t i = 0; i < G::kListed; ++i) file.text("v {:.6f}\n", fmt::join(G::vertex(i), " "));
    for (std::uint32_t i = 0; i < kTriangles; ++i) {
        const auto [a, b, c] = G::triangle(i);
        file.text("f {} {} {}\n", a + 1, b + 1, c + 1);
    }
}

void write_ground_stl(const fs::path& path) {
    Writer file(path);
    file.values(std::array<char, 80>{}, kTriangles);
    for (std::uint32_t i = 0; i < kTriangles; ++i) {
        const auto [a, b, c] = ground_triangle(i);
        file.values(std::array<float, 3>{}, ground_vertex(a), ground_vertex(b), ground_vertex(c),
                    std::uint16_t{0});
    }
}

template <class G>
void write_ground_ply(const fs::path& path) {
    Writer file(path);
    file.text(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
        "property float z\nelement face {}\nproperty list uchar uint vertex_indices\nend_header\n",
        G::kListed, kTriangles);
    for (std::uint32_t i = 0; i < G::kListed; ++i) file.values(G::vertex(i));
    for (std::uint32_t i = 0; i < kTriangles; ++i) file.values(std::uint8_t{3}, G::triangle(i));
}

void write_ground_glb(const fs::path& path) {
    constexpr std::uint32_t kBytes = 12 * (kVertices + kTriangles);
    constexpr std::uint32_t kJsonBytes = 1024;
    Writer file(path);
    file.values(std::array{'g', 'l', 'T', 'F'}, 2, 28 + kJsonBytes + kBytes, kJsonBytes);
    file.text(
        "JSON{:{}}",
        fmt::format(
            R"({{"asset": {{"version": "2.0"}}, "scene": 0, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "indices": 1}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": {0}}},
                      {{"bufferView": 0, "componentType": 5125, "type": "SCALAR", "count": {1}, "byteOffset": {2}}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {3}}}], "buffers": [{{"byteLength": {3}}}]}})",
            kVertices, 3 * kTriangles, 12 * kVertices, kBytes),
        kJsonBytes);
    file.values(kBytes, std::array{'B', 'I', 'N', '\0'});
    for (std::uint32_t i = 0; i < kVertices; ++i) file.values(ground_vertex(i));
    for (std::uint32_t i = 0; i < kTriangles; ++i) file.values(ground_triangle(i));
}

/// 40 squares, each with a PNG file of its own, 4096 texels wide.
void write_textured_squares(const fs::path& path) {
    constexpr int kSide = 4096;
    std::vector<std::uint8_t> texels;
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x)
            texels.insert(texels.end(), {std::uint8_t(x / 16), std::uint8_t(y / 16), std::uint8_t(x ^ y)});
    }
    const fs::path folder = path.parent_path();
    if (stbi_write_png((folder / "0.png").c_str(), kSide, kSide, 3, texels.data(), 0) == 0)
        throw failure("cannot write a texture");
    Writer obj(path);
    Writer mtl(folder / "squares.mtl");
    obj.text("mtllib squares.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n");
    for (int i = 0; i < 40; ++i) {
        if (i > 0) fs::copy_file(folder / "0.png", folder / fmt::format("{}.png", i));
        mtl.text("newmtl m{0}\nmap_Kd {0}.png\n", i);
        obj.text("usemtl m{0}\nv {1} {2} 0\nv {3} {2} 0\nv {3} {4} 0\nv {1} {4} 0\nf -4/1 -3/2 -2/3 -1/4\n",
                 i, i % 8, i / 8, i % 8 + 1, i / 8 + 1);
    }
}

constexpr int kNoiseSide = 384;

/// Half the cells are voxels, at random, each of any of `kColours` colours: the worst case for runs.
template <std::uint32_t kColours>
void write_noise_qb(const fs::path& path) {
    Writer file(path);
    file.values(0x101, 0, 0, 0, 0, 1, std::uint8_t{0}, glm::ivec3(kNoiseSide), glm::ivec3(0));
    std::mt19937 random(1);
    for (int i = 0; i < kNoiseSide * kNoiseSide * kNoiseSide; ++i)
        file.values(random() % 2 == 0 ? 0U : 0xFF00'0000 | std::uint32_t(random() % kColours));
}

/// A rolling sheet one voxel thick, of random colours, run-length coded.
void write_sheet_qb(const fs::path& path) {
    constexpr int kSide = 4096;
    constexpr int kDepth = 256;
    Writer file(path);
    file.values(0x101, 0, 0, 1, 0, 1, std::uint8_t{0}, glm::ivec3(kDepth, kSide, kSide), glm::ivec3(0));
    std::mt19937 random(1);
    for (int z = 0; z < kSide; ++z) {
        for (int y = 0, next = 0; y < kSide; ++y) {
            const int cell =
                y * kDepth + static_cast<int>(128 + 100 * std::sin(y / 200.0) * std::cos(z / 200.0));
            file.values(2, cell - std::exchange(next, cell + 1), 0, 0xFF00'0000 | std::uint32_t(random()));
        }
        file.values(6);
    }
}

/// Runs of 1 to 3 cells, empty and filled in turn, the filled with any of `kLabels` labels.
template <int kLabels>
void write_noise_binvox(const fs::path& path) {
    Writer file(path);
    file.text("#binvox 2\ndim {0} {0} {0}\ndata\n", kNoiseSide);
    std::mt19937 random(1);
    for (int left = kNoiseSide * kNoiseSide * kNoiseSide, run = 0; left > 0; ++run) {
        const int count = std::min(left, static_cast<int>(1 + random() % 3));
        file.values(std::uint8_t(run % 2 * (1 + random() % kLabels)), std::uint8_t(count));
        left -= count;
    }
}

/// The corpus's world, side by side so many times, and the resource pack that goes with it.
template <int kCopies>
void copy_world(const fs::path& path) {
    const fs::path from = fs::path(VOXSTAGE_CORPUS) / "minecraft";
    fs::copy_file(from / "pixel_perfection_ce_subset.zip", path.parent_path() / "pack.zip");
    fs::create_directories(path / "region");
    for (int i = 0; i < 4 * kCopies; ++i) {
        const glm::ivec2 own(i % 2 - 1, i / 2 % 2 - 1);
        const glm::ivec2 place = own + 2 * glm::ivec2(i / 4 % 4, i / 16);
        fs::copy_file(from / fmt::format("world_1_18/region/r.{}.{}.mca", own.x, own.y),
                      path / fmt::format("region/r.{}.{}.mca", place.x, place.y));
    }
}

struct Case {
    std::string_view file;
    void (*write)(const fs::path& path);
};

constexpr std::array kCases{
    Case{"objects-50k.obj", write_objects<50'000>},
    Case{"objects-200k.obj", write_objects<200'000>},
    Case{"triangles-10m.obj", write_ground_obj<Ground<true>>},
    Case{"triangles-10m.stl", write_ground_stl},
    Case{"triangles-10m.ply", write_ground_ply<Ground<true>>},
    Case{"triangles-10m.glb", write_ground_glb},
    Case{"unshared-10m.obj", write_ground_obj<Ground<false>>},
    Case{"unshared-10m.ply", write_ground_ply<Ground<false>>},
    Case{"textures-40.obj", write_textured_squares},
    Case{"points-20m.las", write_survey<20'000'000>},
    Case{"points-80m.las", write_survey<80'000'000>},
    Case{"noise-palette.qb", write_noise_qb<200>},
    Case{"noise-colours.qb", write_noise_qb<1 << 24>},
    Case{"sheet-colours.qb", write_sheet_qb},
    Case{"noise.binvox", write_noise_binvox<1>},
    Case{"noise-labels.binvox", write_noise_binvox<255>},
    Case{"world", copy_world<1>},
    Case{"world-10", copy_world<10>},
};

void measure_load(const fs::path& path) {
    Progress progress;
    LoadOptions options;
    if (is_directory(path)) options.resource_packs = {path.parent_path() / "pack.zip"};
    const auto start = std::chrono::steady_clock::now();
    const std::uint64_t voxels = load_scene(path, options, progress).tree.voxel_count();
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
    const auto peak = static_cast<double>(peak_memory());
    fmt::print("{:<22}{:>8}{:>9.2f}{:>9.2f}{:>11}{:>14}{:>13.1f}\n", path.filename().string(), thread_count(),
               wall.count(), static_cast<double>(std::clock()) / CLOCKS_PER_SEC, format_bytes(peak), voxels,
               peak / static_cast<double>(voxels));
}

/// In a process of its own, so that no step inherits another's peak of memory.
bool run_apart(void (*step)(const fs::path&), const fs::path& path) {
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        try {
            step(path);
        } catch (const std::exception& error) {
            std::fprintf(stderr, "%s\n", error.what());
            std::_Exit(1);
        }
        // Not exit(): a library that OpenVDB loads would wait there for threads that only the parent has.
        std::fflush(stdout);
        std::_Exit(0);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

/// Runs the cases whose names hold `filter`. Their files stay only if a folder is given.
bool run_cases(std::string_view filter, const char* kept_folder) {
    const fs::path folder = kept_folder != nullptr
                                ? kept_folder
                                : fs::temp_directory_path() / fmt::format("voxstage-load-bench-{}", getpid());
    fmt::print("{:<22}{:>8}{:>9}{:>9}{:>11}{:>14}{:>13}\n", "file", "threads", "seconds", "of CPU", "peak",
               "voxels", "bytes/voxel");
    int passed = 0;
    for (const auto& [file, write] : kCases) {
        if (file.find(filter) == std::string_view::npos) continue;
        const fs::path path = folder / file / file;
        fs::create_directories(path.parent_path());
        const bool done = (fs::exists(path) || run_apart(write, path)) && run_apart(measure_load, path);
        if (kept_folder == nullptr) fs::remove_all(folder);
        if (!done) return false;
        ++passed;
    }
    if (passed == 0) throw failure("usage: voxstage-load-bench [PART-OF-A-NAME [FOLDER]]");
    return true;
}

}  // namespace
}  // namespace voxstage

int main(int argc, char** argv) {
    try {
        return voxstage::run_cases(argc > 1 ? argv[1] : "", argc > 2 ? argv[2] : nullptr) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
