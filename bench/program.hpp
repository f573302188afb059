#pragma once

#include <cstdio>
#include <span>

#include "svo/util/error.hpp"

namespace voxstage {

/// The main() of a small benchmark: `run` gets the arguments, and its error sets the exit code.
inline int run_program(void (*run)(std::span<char* const>), int argc, char** argv) {
    try {
        run({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
    }
}

}  // namespace voxstage
