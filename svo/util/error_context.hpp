#pragma once

#include <string_view>

#include "svo/util/error.hpp"

// An error's message says where it arose, such as in which file. Its type must survive that, because the type
// picks the exit code and says whether the CPU can take over.
namespace voxstage {

/// For a handler of Error: throws the same type of error, with "context: " before its message.
[[noreturn]] inline void rethrow_with_context(std::string_view context) {
    try {
        throw;
    } catch (const UsageError& error) {
        throw wrong_call("{}: {}", context, error.what());
    } catch (const GpuError& error) {
        throw gpu_failure("{}: {}", context, error.what());
    } catch (const Error& error) {
        throw failure("{}: {}", context, error.what());
    }
}

/// Returns work(), and puts "context: " before the message of any Error that it throws.
template <class Work>
auto with_context(std::string_view context, const Work& work) {
    try {
        return work();
    } catch (const Error&) {
        rethrow_with_context(context);
    }
}

}  // namespace voxstage
