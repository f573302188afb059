#include "svo/io/minecraft/files/level.hpp"

#include <algorithm>
#include <map>

#include <fmt/ranges.h>

#include "svo/io/core/input_file.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/minecraft/block_state.hpp"
#include "svo/io/minecraft/files/nbt.hpp"
#include "svo/io/minecraft/files/unpack.hpp"
#include "svo/util/error.hpp"

namespace voxstage::minecraft {
namespace {

namespace fs = std::filesystem;

std::string dimension_name(std::string_view given) {
    const std::string lower = lower_case(given);
    const std::string_view name = without_namespace(lower);
    return std::string(name == "the_nether" || name == "the_end" ? name.substr(4) : name);
}

/// The folders that have regions, by the name of their dimension.
std::map<std::string, fs::path> find_dimensions(const fs::path& world) {
    std::map<std::string, fs::path> found;
    const auto add = [&](std::string_view name, const fs::path& folder) {
        if (!files_in(folder, ".mca").empty()) found.emplace(dimension_name(name), folder);
    };
    for (const fs::path& space : files_in(world / "dimensions", "")) {
        for (const fs::path& one : files_in(space, ""))
            add(fmt::format("{}:{}", space.filename().string(), one.filename().string()), one / "region");
    }
    add("overworld", world / "region");
    add("nether", world / "DIM-1/region");
    add("end", world / "DIM1/region");
    // Bukkit's servers keep those two beside the world.
    std::error_code ignored;
    const std::string stem = weakly_canonical(world, ignored).string();
    add("nether", stem + "_nether/DIM-1/region");
    add("end", stem + "_the_end/DIM1/region");
    if (found.empty()) add("overworld", world);
    return found;
}

Stance player_of(const nbt::Compound& player) {
    const glm::dvec2 turn = player["Rotation"].numbers<2>();
    Stance stance{"Player", "overworld", player["Pos"].numbers<3>(), turn.x, turn.y};
    if (const nbt::Tag* where = player.find("Dimension");
        where != nullptr && where->type == nbt::Type::string) {
        stance.dimension = dimension_name(where->text());
    } else if (where != nullptr && where->integer() != 0) {
        stance.dimension = where->integer() < 0 ? "nether" : "end";
    }
    return stance;
}

Stance spawn_of(const nbt::Compound& data) {
    const glm::dvec3 middle(0.5, 0, 0.5);
    if (data.find("spawn") == nullptr)
        return {"Spawn", "overworld",
                glm::dvec3(data["SpawnX"].integer(), data["SpawnY"].integer(), data["SpawnZ"].integer()) +
                    middle};
    const nbt::Compound spawn(data["spawn"]);
    return {"Spawn", dimension_name(spawn["dimension"].text()), spawn["pos"].numbers<3>() + middle,
            spawn["yaw"].real(), spawn["pitch"].real()};
}

/// On a server, and from 26.1 on, each player has a file.
std::optional<fs::path> last_player_file(const fs::path& world) {
    std::map<fs::file_time_type, fs::path> by_time;
    std::error_code ignored;
    for (const char* folder : {"playerdata", "players/data"}) {
        for (const fs::path& file : files_in(world / folder, ".dat"))
            by_time[last_write_time(file, ignored)] = file;
    }
    return by_time.empty() ? std::nullopt : std::optional(by_time.rbegin()->second);
}

/// The player, then the spawn point.
std::vector<Stance> find_stances(const fs::path& world, Progress& progress) {
    std::vector<Stance> stances;
    const auto read = [&](const fs::path& path, const auto& take) {
        try {
            const std::string bytes = unpack_file(WholeFile(path).bytes());
            take(nbt::root(bytes));
        } catch (const Error& error) {
            progress.warn(
                fmt::format("{}: {}; where to start is not read from it", path.string(), error.what()));
        }
    };
    if (std::error_code ignored; exists(world / "level.dat", ignored)) {
        read(world / "level.dat", [&](const nbt::Compound& root) {
            const nbt::Compound data(root["Data"]);
            if (const nbt::Tag* player = data.find("Player"))
                stances.push_back(player_of(nbt::Compound(*player)));
            if (data.find_any({"spawn", "SpawnX"}) != nullptr) stances.push_back(spawn_of(data));
        });
    }
    if (const auto file = last_player_file(world);
        file && (stances.empty() || stances.front().name != "Player"))
        read(*file, [&](const nbt::Compound& root) { stances.insert(stances.begin(), player_of(root)); });
    return stances;
}

[[noreturn]] void refuse_folder(const fs::path& folder) {
    std::error_code ignored;
    if (is_directory(folder / "db", ignored) || exists(folder / "levelname.txt", ignored)) refuse_bedrock();
    if (!files_in(folder / "region", ".mcr").empty())
        throw failure("this world is from before Minecraft 1.2; open it in the game once, which converts it");
    if (exists(folder / "level.dat", ignored)) throw failure("this world has no region files");
    throw failure("it is a folder, and not that of a Minecraft world, which has a level.dat");
}

}  // namespace

std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        if (extension.empty() || lower_case(entry->path().extension().string()) == extension)
            files.push_back(entry->path());
    }
    std::ranges::sort(files);
    return files;
}

void refuse_bedrock() {
    throw failure(
        "this is from Minecraft's Bedrock Edition, and only Java Edition's files are read; a tool such as "
        "Chunker converts them");
}

Level find_level(const fs::path& folder, const std::string& dimension, Progress& progress) {
    const std::map<std::string, fs::path> dimensions = find_dimensions(folder);
    if (dimensions.empty()) refuse_folder(folder);
    const std::vector<Stance> stances = find_stances(folder, progress);

    std::string chosen = dimension_name(dimension);
    if (chosen.empty()) {
        chosen = dimensions.contains("overworld") ? "overworld" : dimensions.begin()->first;
        if (!stances.empty() && dimensions.contains(stances.front().dimension))
            chosen = stances.front().dimension;
    }
    if (!dimensions.contains(chosen)) {
        std::vector<std::string> names;
        names.reserve(dimensions.size());
        for (const auto& entry : dimensions) names.push_back(excerpt(entry.first));
        throw wrong_call("--dimension: the world has no '{}', only {}", dimension, fmt::join(names, ", "));
    }
    const auto start = std::ranges::find(stances, chosen, &Stance::dimension);
    return {dimensions.at(chosen), start != stances.end() ? std::optional(*start) : std::nullopt};
}

}  // namespace voxstage::minecraft
