#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace voxstage {

/// A failure whose message is written for the user. The program exits with 1.
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A wrong call: the message names the option. The program exits with 2.
class UsageError : public Error {
public:
    using Error::Error;
};

/// Thrown out of long work when its Progress is cancelled.
class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace voxstage
