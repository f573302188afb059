#include "cpu/compaction/compaction.hpp"

#include <algorithm>
#include <functional>
#include <random>

#include "svo/util/host_device.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {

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

}  // namespace voxstage::test
