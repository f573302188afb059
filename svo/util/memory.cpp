#include "svo/util/memory.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <limits>
#include <memory>
#include <optional>

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "svo/util/error.hpp"

namespace voxstage {
namespace {

constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

/// The number after the word `key` in a file of the kernel's; without a key, the number that opens it.
std::optional<std::uint64_t> read_number(const std::filesystem::path& path, std::string_view key = {}) {
    std::ifstream file(path);
    for (std::string word; !key.empty() && word != key && file >> word;) {
    }
    std::uint64_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

std::uint64_t room_under(std::uint64_t limit, std::uint64_t used) {
    return limit - std::min(limit, used);
}

struct GroupFiles {
    const char* marker;  // What precedes the group's name in /proc/self/cgroup.
    const char* root;
    const char* limit;
    const char* usage;
    const char* reclaimable;  // The key in memory.stat of the file cache that usage includes.
};

constexpr std::array<GroupFiles, 2> kGroupVersions{{
    {"0::/", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"},
    {":memory:/", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
     "total_inactive_file"},
}};

/// The limits of a group's ancestors bind it too.
std::uint64_t room_in_group(const GroupFiles& files, std::filesystem::path group) {
    std::uint64_t room = kNoLimit;
    for (;; group = group.parent_path()) {
        const std::filesystem::path folder = files.root / group;
        if (const auto limit = read_number(folder / files.limit)) {
            const std::uint64_t usage = read_number(folder / files.usage).value_or(0);
            const std::uint64_t cache = read_number(folder / "memory.stat", files.reclaimable).value_or(0);
            room = std::min(room, room_under(*limit, room_under(usage, cache)));
        }
        if (!group.has_relative_path()) return room;
    }
}

std::uint64_t room_in_groups() {
    std::uint64_t room = kNoLimit;
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        for (const GroupFiles& files : kGroupVersions) {
            if (line.find(files.marker) == std::string::npos) continue;
            room = std::min(room, room_in_group(files, line.substr(line.find('/') + 1)));
        }
    }
    return room;
}

std::uint64_t room_in_address_space() {
    rlimit limit{};
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kNoLimit;
    return room_under(limit.rlim_cur, read_number("/proc/self/status", "VmSize:").value_or(0) * 1024);
}

}  // namespace

std::uint64_t available_memory() {
    const auto free_kib = read_number("/proc/meminfo", "MemAvailable:");
    return std::min({free_kib ? *free_kib * 1024 : kNoLimit, room_in_groups(), room_in_address_space()});
}

std::uint64_t peak_memory() {
    return read_number("/proc/self/status", "VmHWM:").value_or(0) * 1024;
}

void require_memory(double bytes, std::string_view what) {
    constexpr double kNotWorthAsking = 16e6;  // Asking reads several files.
    if (bytes < kNotWorthAsking) return;
    const auto available = static_cast<double>(available_memory());
    if (bytes > available) {
        throw failure("{} needs {} of memory, but only {} is available", what, format_bytes(bytes),
                      format_bytes(available));
    }
}

void discard_pages(void* bytes, std::size_t count) {
    static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    if (std::align(page, page, bytes, count) != nullptr) madvise(bytes, count - count % page, MADV_DONTNEED);
}

void trim_heap() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

std::string format_bytes(double bytes) {
    constexpr std::array kUnits{"B", "kB", "MB", "GB", "TB", "PB"};
    std::size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
    return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, kUnits[unit]);
}

}  // namespace voxstage
