#include "app/viewer/ui/messages.hpp"

#include <cstdio>
#include <utility>

#include <fmt/format.h>

#include "app/viewer/window/clock.hpp"

namespace voxstage::viewer {
namespace {

constexpr std::size_t kMostShown = 4;
constexpr double kHintSeconds = 1.5;
constexpr double kNoteSeconds = 4;
constexpr double kProblemSeconds = 20;

}  // namespace

void print_message(std::string_view text) {
    std::fputs(fmt::format("voxstage: {}\n", text).c_str(), stderr);
}

void Messages::add(std::string text, Kind kind) {
    print_message(text);
    show({std::move(text), kind, now() + (kind == Kind::note ? kNoteSeconds : kProblemSeconds)});
}

void Messages::hint(std::string text) {
    std::erase_if(shown_, [&](const Message& message) { return message.text == hint_; });
    hint_ = text;
    show({std::move(text), Kind::note, now() + kHintSeconds});
}

void Messages::show(Message message) {
    std::erase_if(shown_, [&](const Message& other) { return other.text == message.text; });
    if (shown_.size() == kMostShown) shown_.pop_front();
    shown_.push_back(std::move(message));
    changed_ = true;
}

void Messages::dismiss() {
    shown_.clear();
    changed_ = true;
}

bool Messages::update() {
    const auto expired = std::erase_if(shown_, [time = now()](const Message& m) { return m.until < time; });
    return std::exchange(changed_, false) || expired > 0;
}

}  // namespace voxstage::viewer
