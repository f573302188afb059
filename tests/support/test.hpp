#pragma once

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

#define SKIP_WITHOUT_CORPUS() \
    if (!std::filesystem::exists(::voxstage::test::corpus_path("expected.json"))) SKIP("no test corpus")

/// For checks that return what is wrong, so that a failure prints it.
inline const auto kNoFault = Catch::Matchers::Equals("");
