#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <random>
#include <stdexcept>

#include "cpu/compaction/host_schedule.hpp"
#include "svo/schedule/planner.hpp"
#include "svo/schedule/schedule_picker.hpp"
#include "svo/util/host_device.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

constexpr std::uint32_t kWarps = 4224;
constexpr std::uint32_t kFrame = 1920 * 1080;

Plan plan_of(const std::vector<std::uint32_t>& budgets, int slices, bool has_cover = false) {
    Plan plan{
        .pass_count = static_cast<int>(budgets.size()) + 1, .slice_count = slices, .has_cover = has_cover};
    for (std::size_t pass = 0; pass < budgets.size(); ++pass) plan.passes[pass].budget = budgets[pass];
    return plan;
}

/// A ray is the number of steps that it has left. Masks arrive after a random number of polls, and survivors
/// are placed by the CPU's offsets alone.
class FakeDevice final : public PassDevice {
public:
    explicit FakeDevice(std::uint32_t count) : steps_left(count) {
        for (std::uint32_t& steps : steps_left) steps = 1 + std::countr_zero(random_() | 1U << 20) * 3;
    }

    void trace(const SlicePass& work, PassPlan how) override {
        Stream& stream = streams_.at(work.index);
        expect(!stream.awaited && work.pass == stream.passes++, "a pass is out of turn");
        expect(work.rays > 0 && work.rays == (work.pass == 0 ? work.slice.count : stream.list.size()),
               "a pass has the wrong size");
        stream.mask.assign(divide_up(work.slice.count, 32U), 0);
        for (std::uint32_t position = 0; position < work.rays; ++position) {
            const std::uint32_t ray = work.pass == 0 ? position : stream.list[position];
            std::uint32_t& steps = steps_left.at(work.slice.first + ray);
            expect(steps > 0, "a ray is traced after its end");
            steps -= std::min(steps, how.budget);
            if (steps == 0) continue;
            stream.mask[ray / 32] |= 1U << ray % 32;
            ++paused.survivors[work.pass];
        }
        if (work.pass == 0)
            paused.warps_with_survivors +=
                static_cast<std::uint32_t>(std::ranges::count_if(stream.mask, std::identity()));
        events.emplace_back(Step::trace, work.index);
    }

    void download(const SlicePass& work) override {
        streams_[work.index].awaited = true;
        streams_[work.index].delay = work.index == slow_slice ? 1000 : random_() % 9;
    }

    std::span<const std::uint32_t> poll(const SlicePass& work) override {
        Stream& stream = streams_[work.index];
        expect(stream.awaited, "a mask that is not on its way is polled");
        if (stream.delay-- > 0) return {};
        stream.awaited = false;
        return stream.mask;
    }

    void scatter(const SlicePass& work, const Compaction& compaction) override {
        Stream& stream = streams_[work.index];
        stream.list.assign(compaction.survivors, kUnlimited);
        std::uint32_t place = 0;
        for (std::uint32_t word = 0; word < stream.mask.size(); ++word) {
            if (word % compaction.words_per_group == 0)
                place = compaction.offsets[word / compaction.words_per_group];
            for (std::uint32_t bits = stream.mask[word]; bits != 0; bits &= bits - 1)
                stream.list.at(place++) = 32 * word + std::countr_zero(bits);
        }
        events.emplace_back(Step::scatter, work.index);
    }

    std::vector<std::uint32_t> steps_left;
    Outcome paused;
    std::vector<std::pair<Step, int>> events;  // With the slice.
    int slow_slice = -1;

private:
    struct Stream {
        std::vector<std::uint32_t> mask;
        std::vector<std::uint32_t> list;
        int passes = 0;
        bool awaited = false;
        std::size_t delay = 0;
    };

    static void expect(bool holds, const char* otherwise) {
        if (!holds) throw std::logic_error(otherwise);
    }

    std::minstd_rand random_{7};
    std::array<Stream, kMaxSlices> streams_;
};

void check_every_ray_ends(const Plan& plan, std::uint32_t count) {
    CAPTURE(plan.pass_count, plan.slice_count, plan.has_cover, count);
    FakeDevice device(count);
    const Outcome outcome = run_host_schedule(device, plan, count);
    CHECK(std::ranges::count(device.steps_left, 0U) == count);
    CHECK(outcome.survivors == device.paused.survivors);
    CHECK(outcome.warps_with_survivors == device.paused.warps_with_survivors);
}

/// `share` of the staged rays survive: in whole warps if `coherent`, and otherwise each by chance.
Outcome outcome_of(const Plan& plan, double share, bool coherent) {
    const double staged = plan.staged_rays(kFrame);
    const double warp_share = coherent ? share : 1 - std::pow(1 - share, 32);
    return {{static_cast<std::uint32_t>(staged * share)},
            static_cast<std::uint32_t>(std::ceil(staged / 32 * warp_share))};
}

/// Runs `frames` frames in which each schedule takes its `cost`, and counts how often each was picked.
std::map<Schedule, int> run_picker(SchedulePicker& picker, const std::array<double, 4>& cost, int frames) {
    std::map<Schedule, int> picked;
    for (int frame = 0; frame < frames; ++frame) {
        const Schedule schedule = picker.next();
        ++picked[schedule];
        const double hiccup = frame % 7 == 3 ? 3 : 1;
        picker.observe(cost.at(static_cast<int>(schedule)) * hiccup);
    }
    return picked;
}

}  // namespace

TEST_CASE("compaction gives each group the place that a naive scan gives it") {
    constexpr std::uint32_t kGroup = 32 * 32;
    constexpr std::uint32_t kAllGroups = kGroup * Compaction::kMaxGroups;
    const std::uint32_t rays =
        GENERATE_COPY(as<std::uint32_t>(), 0, 1, 31, 32, 33, kGroup - 1, kGroup, kGroup + 1, kAllGroups - 1,
                      kAllGroups, kAllGroups + 1, 2 * kAllGroups + 1);
    const std::uint32_t percent = GENERATE(0, 3, 100);
    CAPTURE(rays, percent);
    std::minstd_rand random(rays);
    std::vector<std::uint32_t> mask(divide_up(rays, 32U));
    std::vector<std::uint32_t> before_word;
    std::uint32_t survivors = 0;
    for (std::uint32_t ray = 0; ray < rays; ++ray) {
        if (ray % 32 == 0) before_word.push_back(survivors);
        if (random() % 100 >= percent) continue;
        mask[ray / 32] |= 1U << ray % 32;
        ++survivors;
    }

    Compaction result;
    compact(mask, result);
    CHECK(result.survivors == survivors);
    CHECK(result.words_with_survivors == std::ranges::count_if(mask, std::identity()));
    REQUIRE((result.words_per_group > 0 && result.words_per_group % 32 == 0));
    REQUIRE(result.groups <= Compaction::kMaxGroups);
    std::vector<std::uint32_t> expected;
    for (std::size_t word = 0; word < mask.size(); word += result.words_per_group)
        expected.push_back(before_word[word]);
    CHECK(std::vector(result.offsets, result.offsets + result.groups) == expected);
}

TEST_CASE("slices cover a batch exactly, evenly, and in whole cache lines of the mask") {
    const std::uint32_t count =
        GENERATE_COPY(as<std::uint32_t>(), 0, 1, 1023, 1024, 1025, 8191, kFrame, kUnlimited);
    for (int slices = 1; slices <= kMaxSlices; ++slices) {
        CAPTURE(count, slices);
        std::uint64_t covered = 0;
        for (int index = 0; index < slices; ++index) {
            const Slice slice = plan_of({}, slices).slice(index, count);
            CHECK(slice.first == covered);
            CHECK((slice.count == 0 || slice.first % Plan::kSliceAlignment == 0));
            CHECK(slice.count <= std::uint64_t{count} / slices + Plan::kSliceAlignment);
            covered += slice.count;
        }
        CHECK(covered == count);
    }
}

TEST_CASE("the host schedule traces every ray until it ends, and no further") {
    const std::vector<std::vector<std::uint32_t>> budgets{{}, {1}, {4, 4}, {1, 1, 2, 3, 5, 8, 13}, {100, 1}};
    for (const std::vector<std::uint32_t>& some : budgets) {
        for (const int slices : {1, 2, 3, kMaxSlices}) {
            for (const std::uint32_t count : {0, 1, 31, 33, 1025, 9000}) {
                check_every_ray_ends(plan_of(some, slices), count);
                check_every_ray_ends(plan_of(some, slices, true), count);
            }
        }
    }
    check_every_ray_ends(plan_of({4, 8}, 1), 1'000'000);
    check_every_ray_ends(plan_of({4, 8}, 4, true), 1'000'000);
}

TEST_CASE("the host schedule keeps the device busy while a mask is on its way") {
    FakeDevice device(4096);
    device.slow_slice = 0;
    run_host_schedule(device, plan_of({1, 3}, 2), 4096);
    const std::vector<std::pair<Step, int>> expected{
        {Step::trace, 0},   {Step::trace, 1},  // Both, before any mask is waited for.
        {Step::scatter, 1}, {Step::trace, 1}, {Step::scatter, 1}, {Step::trace, 1},
        {Step::scatter, 0}, {Step::trace, 0}, {Step::scatter, 0}, {Step::trace, 0}};
    CHECK(device.events == expected);
}

TEST_CASE("the planner's budget settles where only the long tail survives") {
    const Schedule schedule = GENERATE(Schedule::host, Schedule::device);
    const double typical_steps = GENERATE(10, 40, 100);
    const double falloff = GENERATE(2.5, 4.0, 7.0);
    CAPTURE(schedule, typical_steps, falloff);
    Planner planner(kWarps, {});
    for (int frame = 0; frame < 30; ++frame) {
        const Plan plan = planner.plan(schedule, {}, kFrame);
        const double share = std::min(1.0, std::pow(typical_steps / plan.passes[0].budget, falloff));
        if (frame >= 20) CHECK(share == Approx(0.012).margin(0.003));
        planner.observe(plan, kFrame, outcome_of(plan, share, true));
    }
}

TEST_CASE("the planner refills for scattered survivors, and not for coherent ones") {
    Planner planner(kWarps, GENERATE(Stage{StageKind::camera}, Stage{StageKind::bounce, 1}));
    for (const bool coherent : {false, true, true, false}) {
        const Plan plan = planner.plan(Schedule::host, {}, kFrame);
        planner.observe(plan, kFrame, outcome_of(plan, 0.005, coherent));
        CHECK(planner.plan(Schedule::host, {}, kFrame).passes[0].kind ==
              (coherent ? PassKind::plain : PassKind::refill));
    }
}

TEST_CASE("the planner obeys the engine's settings, whatever it has seen") {
    const Schedule schedule = GENERATE(Schedule::host, Schedule::device);
    const bool refill = GENERATE(false, true);
    const Engine engine{.budgets = {5, 9}, .slices = 7, .refill = refill};
    Planner planner(kWarps, {});
    for (int frame = 0; frame < 3; ++frame) {
        const Plan plan = planner.plan(schedule, engine, kFrame);
        CHECK((plan.pass_count == 3 && plan.slice_count == 7 && !plan.has_cover));
        CHECK(plan.passes[0].kind == (refill ? PassKind::refill : PassKind::plain));
        CHECK((plan.pass_of(6, 0, 1).budget == 5 && plan.pass_of(6, 1, 1).budget == 9));
        CHECK(plan.pass_of(6, 2, 1).budget == kUnlimited);
        planner.observe(plan, kFrame, outcome_of(plan, 0.05, refill));
    }
    CHECK(planner.plan(schedule, {.budgets = {kUnlimited}}, kFrame).pass_count == 1);
    for (const Schedule one_kernel : {Schedule::single, Schedule::refill}) {
        const Plan plan = planner.plan(one_kernel, engine, kFrame);
        CHECK((plan.pass_count == 1 && plan.slice_count == 1));
        CHECK((plan.passes[0].kind == PassKind::refill) == (one_kernel == Schedule::refill));
    }
}

TEST_CASE("the picker finds the fastest schedule in spite of hiccups, and follows a change") {
    SchedulePicker picker;
    CHECK(std::ssize(run_picker(picker, {5, 4, 3, 6}, 16)) == 4);
    CHECK(run_picker(picker, {5, 4, 3, 6}, 300)[Schedule::single] > 270);

    SECTION("in the schedule that it runs") {
        run_picker(picker, {5, 4, 9, 6}, 24);
        CHECK(run_picker(picker, {5, 4, 9, 6}, 100)[Schedule::device] > 90);
    }
    SECTION("in one that it does not") {
        run_picker(picker, {5, 4, 3, 2}, 300);
        CHECK(run_picker(picker, {5, 4, 3, 2}, 100)[Schedule::refill] > 90);
    }
}

}  // namespace voxstage::test
