#pragma once

#include <coroutine>
#include <exception>
#include <utility>

namespace voxstage {

/// Work that can stop where it would have to wait for the GPU, so that one thread can drive several waves.
///
/// A function that returns a Task runs at once, up to its first `co_await kYield`. Each advance() then takes
/// it to the next. A task may `co_await` another, which advance() then drives in its place.
class [[nodiscard]] Task {
public:
    struct promise_type {
        Task* awaited = nullptr;
        std::exception_ptr error;

        Task get_return_object() { return Task(Handle::from_promise(*this)); }
        static std::suspend_never initial_suspend() { return {}; }
        static std::suspend_always final_suspend() noexcept { return {}; }
        static void return_void() {}
        void unhandled_exception() { error = std::current_exception(); }
    };
    using Handle = std::coroutine_handle<promise_type>;

    /// One that has already ended.
    Task() = default;
    Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
    Task& operator=(Task&& other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Task() {
        if (handle_) handle_.destroy();
    }

    /// True if the task has ended. Throws what it threw.
    bool advance() {
        if (!run()) return false;
        await_resume();
        return true;
    }

    /// For work that has nothing else to do meanwhile.
    void finish() {
        while (!advance()) {
        }
    }

    // What `co_await` calls.
    bool await_ready() const { return !handle_ || handle_.done(); }
    void await_suspend(Handle waiter) { waiter.promise().awaited = this; }
    void await_resume() const {
        if (handle_ && handle_.promise().error) std::rethrow_exception(handle_.promise().error);
    }

private:
    explicit Task(Handle handle) : handle_(handle) {}

    bool run() {
        if (await_ready()) return true;
        Task*& awaited = handle_.promise().awaited;
        if (awaited != nullptr && !awaited->run()) return false;
        awaited = nullptr;
        handle_.resume();
        return handle_.done();
    }

    Handle handle_;
};

/// Awaited to let the other waves go on.
inline constexpr std::suspend_always kYield;

}  // namespace voxstage
