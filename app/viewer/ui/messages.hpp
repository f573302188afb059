#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

namespace voxstage::viewer {

/// To standard error. That may lead nowhere when there is no terminal, so a failure is ignored.
void print_message(std::string_view text);

/// What the viewer tells the user: for a while in the window, and for good on standard error.
class Messages {
public:
    enum class Kind : std::uint8_t { note, problem };

    struct Message {
        std::string text;
        Kind kind;
        double until;
    };

    void note(std::string text) { add(std::move(text), Kind::note); }
    void problem(std::string text) { add(std::move(text), Kind::problem); }
    /// For the window alone. It replaces the last hint.
    void hint(std::string text);

    const std::deque<Message>& shown() const { return shown_; }
    void dismiss();

    /// Drops the old ones. Returns whether shown() has changed since the last call.
    bool update();

private:
    void add(std::string text, Kind kind);
    void show(Message message);

    std::deque<Message> shown_;
    std::string hint_;
    bool changed_ = false;
};

}  // namespace voxstage::viewer
