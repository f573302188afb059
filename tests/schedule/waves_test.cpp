#include "svo/schedule/waves.hpp"

#include <atomic>
#include <numeric>
#include <random>
#include <stdexcept>
#include <thread>

#include "cpu/compaction/compaction.hpp"
#include "svo/render/frame.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

constexpr std::uint32_t kFullHd = 1920 * 1080;

void check_covers(const Waves& waves, std::uint32_t total, std::uint32_t sample_bits) {
    std::uint64_t covered = 0;
    bool is_sound = true;
    for (std::uint32_t wave = 0; wave < waves.count(); ++wave) {
        const Slice slice = waves.slice(wave);
        is_sound &= slice.first == covered && slice.first % 64 == 0 && slice.count > 0 &&
                    std::uint64_t{slice.count} << sample_bits <= kMostItemsPerWave;
        covered += slice.count;
    }
    CHECK(is_sound);
    CHECK(covered == total);
    CHECK((waves.in_flight >= 1 && waves.in_flight <= kMaxInFlight));
}

Task wait_for(const std::atomic<bool>& flag) {
    while (!flag) co_await kYield;
}

/// A ray is the number of steps that it has left, and a thread stands for the GPU in each pass. The survivors
/// are placed by the CPU's offsets alone.
Task count_down(std::span<std::uint32_t> steps_left, Slice slice, std::uint32_t budget) {
    std::vector<std::uint32_t> list(slice.count);
    std::iota(list.begin(), list.end(), slice.first);
    while (!list.empty()) {
        std::vector<std::uint32_t> mask(divide_up<std::size_t>(list.size(), kWarpSize));
        std::atomic<bool> arrived = false;
        const std::jthread gpu([&] {
            for (std::size_t slot = 0; slot < list.size(); ++slot) {
                std::uint32_t& left = steps_left[list[slot]];
                left -= std::min(left, budget);
                if (left > 0) mask[slot / kWarpSize] |= 1U << slot % kWarpSize;
            }
            arrived = true;
        });
        co_await wait_for(arrived);

        Compaction compaction;
        compact(mask, compaction);
        std::vector<std::uint32_t> next(compaction.survivors);
        for (std::size_t slot = 0; slot < list.size(); ++slot) {
            std::uint32_t& place = compaction.offsets[slot / kWarpSize / compaction.words_per_group];
            if ((mask[slot / kWarpSize] >> slot % kWarpSize & 1) != 0) next.at(place++) = list[slot];
        }
        list = next;
    }
}

Task take_turns(int turns, std::uint32_t wave, std::vector<std::uint32_t>& ended) {
    for (int turn = 0; turn < turns; ++turn) co_await kYield;
    if (turns < 0) throw std::runtime_error("a kernel faulted");
    ended.push_back(wave);
}

Task fail_later(std::vector<std::uint32_t>& ended) {
    co_await take_turns(2, 0, ended);
    co_await take_turns(-1, 1, ended);
    co_await take_turns(0, 2, ended);
}

}  // namespace

TEST_CASE("waves cover an image or a batch exactly, in whole blocks of pixels") {
    const std::uint32_t total = GENERATE(as<std::uint32_t>(), 0, 1, 63, 64, 65, 8191, +kFullHd, 1U << 28);
    const Engine engine = GENERATE(Engine{}, Engine{.slices = 7}, Engine{.in_flight = 1});
    const DeviceSize device = GENERATE(DeviceSize{}, DeviceSize{448, 4'000'000'000}, DeviceSize{1 << 16});
    CAPTURE(total, engine.slices, engine.in_flight, device.resident_warps);
    for (const std::uint32_t bits : {0, 5})
        check_covers(cut_image(device, engine, total, bits, 300), total, bits);
    check_covers(cut_batch(device, engine, Schedule::host, total, total / 50), total, 0);
}

TEST_CASE("only a lone batch has a cover") {
    CHECK(cut_batch({}, {}, Schedule::host, kFullHd, 0).has_cover);
    CHECK_FALSE(cut_batch({}, {.budgets = {24}}, Schedule::host, kFullHd, 0).has_cover);
    CHECK_FALSE(cut_batch({}, {}, Schedule::host, 4 * kFullHd, 0).has_cover);
    CHECK_FALSE(cut_image({}, {}, kFullHd, 0, 300).has_cover);

    const Waves lone = cut_batch({}, {}, Schedule::host, kFullHd, 0);
    const Plan plan{{{{PassKind::plain, 30}, {PassKind::teams}}}, 2};
    CHECK(lone.adapt(plan, 0, lone.size).pass_count == 2);
    const Plan cover = lone.adapt(plan, lone.count() - 1, lone.size);
    CHECK((cover.pass_count == 1 && cover.passes[0].budget == kUnlimited));
}

TEST_CASE("the waves of a 4K frame take an eighth of a 4 GB card") {
    SampleJob job{};
    job.shading = Shading::path;
    job.has_glass = true;
    job.sample_bits = 5;
    const std::size_t bytes = wave_film_bytes_per_item(job) + scratch_bytes_per_item(job);
    const Waves waves = cut_image({.memory_bytes = 4'000'000'000}, {}, 3840 * 2160, job.sample_bits, bytes);
    CHECK(waves.in_flight > 1);
    CHECK((std::uint64_t{waves.size} << job.sample_bits) * bytes * waves.in_flight < 510'000'000);
}

TEST_CASE("the loop over waves traces every ray until it ends", "[threads]") {
    const int in_flight = GENERATE(1, 3, kMaxInFlight);
    const std::uint32_t count = GENERATE(0, 1, 33, 20'000);
    std::minstd_rand random(count);
    std::vector<std::uint32_t> steps_left(count);
    for (std::uint32_t& steps : steps_left) steps = static_cast<std::uint32_t>(1 + random() % 20);
    const Waves waves{count, 2048, in_flight};
    run_waves(waves,
              [&](std::uint32_t wave, int /*slot*/) { return count_down(steps_left, waves.slice(wave), 8); });
    CHECK(std::ranges::count(steps_left, 0U) == count);
}

TEST_CASE("while one wave waits, the other slots go on with the rest") {
    std::vector<std::uint32_t> ended;
    std::vector<int> slots;
    run_waves({4, 1, 2}, [&](std::uint32_t wave, int slot) {
        slots.push_back(slot);
        return take_turns(wave == 0 ? 100 : 2, wave, ended);
    });
    CHECK(ended == std::vector<std::uint32_t>{1, 2, 3, 0});
    CHECK(slots == std::vector{0, 1, 1, 1});
}

TEST_CASE("an error deep in a wave ends the loop") {
    std::vector<std::uint32_t> ended;
    CHECK_THROWS_WITH(
        run_waves({1, 1, 1}, [&](std::uint32_t /*wave*/, int /*slot*/) { return fail_later(ended); }),
        "a kernel faulted");
    CHECK(ended == std::vector<std::uint32_t>{0});
}

}  // namespace voxstage::test
