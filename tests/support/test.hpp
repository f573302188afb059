#pragma once

#include <cstdlib>
#include <filesystem>
#include <string_view>

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
#define MENTIONS Catch::Matchers::ContainsSubstring
#else
#include <catch2/catch.hpp>
#define MENTIONS Catch::Matchers::Contains
/// CTest reports the test as skipped when it sees this line.
#define SKIP(reason)                 \
    do {                             \
        WARN("SKIPPED: " << reason); \
        return;                      \
    } while (false)
#endif

#include "tests/support/files.hpp"

/// With $VOXSTAGE_REQUIRE_GPU set, a missing GPU is a failure: for hosts that are meant to have one.
#define SKIP_UNLESS_GPU(found)                                        \
    do {                                                              \
        if (found) break;                                             \
        if (std::getenv("VOXSTAGE_REQUIRE_GPU") != nullptr)           \
            FAIL("VOXSTAGE_REQUIRE_GPU is set, but there is no GPU"); \
        SKIP("no GPU");                                               \
    } while (false)

#define SKIP_WITHOUT_CORPUS() \
    if (!std::filesystem::exists(::voxstage::test::corpus_path("expected.json"))) SKIP("no test corpus")

/// For checks that return what is wrong, so that a failure prints it.
inline const auto kNoFault = Catch::Matchers::Equals("");
