#pragma once

#include <utility>

#include <fmt/format.h>

#include "voxstage/error.hpp"

// The public exceptions, with formatted messages.
namespace voxstage {

template <class... Args>
Error failure(fmt::format_string<Args...> format, Args&&... args) {
    return Error(fmt::format(format, std::forward<Args>(args)...));
}

/// For a mistake of the caller's. The message should name the option that is wrong.
template <class... Args>
UsageError wrong_call(fmt::format_string<Args...> format, Args&&... args) {
    return UsageError(fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
GpuError gpu_failure(fmt::format_string<Args...> format, Args&&... args) {
    return GpuError(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace voxstage
