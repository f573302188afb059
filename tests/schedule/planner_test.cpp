#include "svo/schedule/planner.hpp"

#include <cmath>
#include <map>

#include "svo/schedule/schedule_picker.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

constexpr std::uint32_t kRays = 1'000'000;

/// `share` of the rays survive: in whole warps if `coherent`, and otherwise each by chance.
Outcome outcome_of(double share, bool coherent) {
    const double warp_share = coherent ? share : 1 - std::pow(1 - share, 32);
    return {kRays,
            {static_cast<std::uint64_t>(kRays * share)},
            static_cast<std::uint64_t>(std::ceil(kRays / 32.0 * warp_share))};
}

/// Runs `frames` frames in which each schedule takes its `cost`, and counts how often each was picked.
std::map<Schedule, int> run_picker(SchedulePicker& picker, const std::array<double, 6>& cost, int frames) {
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

TEST_CASE("a budget settles where the long tail survives, or a fifth of rays that diverge") {
    const Schedule schedule = GENERATE(Schedule::host, Schedule::device);
    const bool coherent = GENERATE(true, false);
    const double typical_steps = GENERATE(15, 40, 100);
    const double falloff = GENERATE(2.5, 4.0, 7.0);
    CAPTURE(schedule, coherent, typical_steps, falloff);
    Planner planner({}, {StageKind::raycast}, schedule, Traffic::batch);
    for (int call = 0; call < 40; ++call) {
        const Plan plan = planner.plan({.refill = false}, kRays);
        const double share = std::min(1.0, std::pow(typical_steps / plan.passes[0].budget, falloff));
        if (call >= 30) CHECK(share == Approx(coherent ? 0.012 : 0.2).epsilon(0.3));
        planner.observe(plan, outcome_of(share, coherent));
    }
}

TEST_CASE("a batch refills for scattered survivors, and not for coherent ones") {
    Planner planner({}, {StageKind::raycast}, Schedule::host, GENERATE(Traffic::batch, Traffic::lone_batch));
    for (const bool coherent : {false, true, true, false}) {
        planner.observe(planner.plan({}, kRays), outcome_of(0.005, coherent));
        CHECK(planner.plan({}, kRays).passes[0].kind == (coherent ? PassKind::plain : PassKind::refill));
    }
}

TEST_CASE("a frame pauses rays only where they diverge and nothing refills") {
    const auto plan = [](Stage stage, const Engine& engine = {}) {
        return Planner({}, stage, Schedule::host, Traffic::frame).plan(engine, kRays);
    };
    constexpr Stage kBounce{StageKind::bounce, 1};
    const auto is = [](const Plan& own, PassKind first, int passes) {
        return own.passes[0].kind == first && own.pass_count == passes;
    };
    CHECK(is(plan({StageKind::camera}), PassKind::plain, 1));
    CHECK(is(plan({StageKind::occlusion}), PassKind::plain, 2));
    CHECK(is(plan(kBounce), PassKind::refill, 1));
    CHECK(is(plan(kBounce, {.refill = false}), PassKind::plain, 2));
    // A wave with few rays is not worth a round trip, unless the user gave the budgets.
    CHECK(is(Waves().adapt(plan({StageKind::occlusion}), 0, 1000), PassKind::plain, 1));
    CHECK(is(Waves().adapt(plan({StageKind::occlusion}, {.budgets = {9}}), 0, 1000), PassKind::plain, 2));
}

TEST_CASE("the planner obeys the engine's settings, whatever it has seen") {
    const Schedule schedule = GENERATE(Schedule::host, Schedule::device);
    const Traffic traffic = GENERATE(Traffic::frame, Traffic::batch, Traffic::lone_batch);
    const bool refill = GENERATE(false, true);
    const Engine engine{.budgets = {5, 9}, .refill = refill};
    Planner planner({}, {}, schedule, traffic);
    for (int call = 0; call < 3; ++call) {
        const Plan plan = planner.plan(engine, kRays);
        CHECK(plan.pass_count == 3);
        CHECK(plan.passes[0].kind == (refill ? PassKind::refill : PassKind::plain));
        CHECK((plan.passes[0].budget == 5 && plan.passes[1].budget == 9 &&
               plan.passes[2].budget == kUnlimited));
        planner.observe(plan, outcome_of(0.05, refill));
    }
    CHECK(planner.plan({.budgets = {kUnlimited}}, kRays).pass_count == 1);
    for (const Schedule one_kernel : {Schedule::single, Schedule::refill, Schedule::mega}) {
        const Plan plan = Planner({}, {}, one_kernel, traffic).plan(engine, kRays);
        CHECK(plan.pass_count == 1);
        CHECK((plan.passes[0].kind == PassKind::refill) == (one_kernel == Schedule::refill));
    }
}

TEST_CASE("the picker finds the fastest schedule in spite of hiccups, and follows a change") {
    SchedulePicker picker(Schedule::mega);
    CHECK(picker.next() == Schedule::mega);
    CHECK(std::ssize(run_picker(picker, {5, 4, 3, 6, 0, 7}, 20)) == 5);
    CHECK(run_picker(picker, {5, 4, 3, 6, 0, 7}, 300)[Schedule::single] > 270);

    SECTION("in the schedule that it runs") {
        run_picker(picker, {5, 4, 9, 6, 0, 7}, 28);
        CHECK(run_picker(picker, {5, 4, 9, 6, 0, 7}, 100)[Schedule::device] > 90);
    }
    SECTION("in one that it does not") {
        run_picker(picker, {5, 4, 3, 2, 0, 7}, 360);
        CHECK(run_picker(picker, {5, 4, 3, 2, 0, 7}, 100)[Schedule::refill] > 90);
    }
}

}  // namespace voxstage::test
