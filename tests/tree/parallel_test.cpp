#include "svo/util/parallel.hpp"

#include <thread>

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "tests/support/test.hpp"

TEST_CASE("a thread that waits for our loop takes none of the user's tasks, which might want its lock") {
    const tbb::global_control many(tbb::global_control::max_allowed_parallelism, 8);
    std::atomic<int> entered_twice = 0;
    const auto nap = [](std::size_t) { std::this_thread::sleep_for(std::chrono::microseconds(200)); };
    const auto users_task = [&](int number) {
        thread_local int depth = 0;
        if (++depth > 1) ++entered_twice;
        if (number % 2 == 0) voxstage::parallel_for(8, nap);
        if (number % 2 == 1) voxstage::parallel_in_order(8, nap, nap);
        --depth;
    };
    tbb::task_arena arena(8);
    for (int round = 0; round < 20; ++round) arena.execute([&] { tbb::parallel_for(0, 16, users_task); });
    CHECK(entered_twice == 0);
}
