#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "app/cli/command_line.hpp"
#include "app/cli/terminal.hpp"
#include "app/common/signals.hpp"
#include "svo/util/error.hpp"

namespace {

constexpr int kFailure = 1;
constexpr int kWrongCall = 2;

int fail(int status, const char* message) {
    std::fprintf(stderr, "voxstage: %s\n", message);
    return status;
}

}  // namespace

int main(int argc, char** argv) {
    using namespace voxstage;
    std::signal(SIGXFSZ, SIG_IGN);  // A write past `ulimit -f` then fails like any other, and is cleaned up.
    try {
        run_command_line({argv + 1, argv + argc});
        flush_standard_output();
        return 0;
    } catch (const Cancelled&) {
        end_by_deferred_signal();
        return fail(kFailure, "cancelled");
    } catch (const UsageError& error) {
        return fail(kWrongCall, error.what());
    } catch (const std::bad_alloc&) {
        return fail(kFailure, "out of memory");
    } catch (const std::exception& error) {
        return fail(kFailure, error.what());
    }
}
