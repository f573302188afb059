#pragma once

#include <functional>
#include <optional>
#include <string>

namespace voxstage::viewer {

/// Holds back a step that would discard edits, until the user has chosen what becomes of them.
class DiscardGuard {
public:
    struct Step {
        std::string question;
        std::function<void()> take;
        bool follows_saving = true;  // Otherwise saving the edits settles the matter, as cancelling does.
    };

    /// Takes the step at once if nothing is `at_stake`. Otherwise it replaces any that was held back.
    void ask(Step step, bool at_stake);

    /// Null unless an answer is awaited.
    const std::string* question() const { return step_ && !saving_ ? &step_->question : nullptr; }

    /// The three answers. After save(), the step waits for saved(), or for cancel() if the saving fails.
    void save() { saving_ = true; }
    void discard();
    void cancel() { *this = {}; }

    void saved();

private:
    std::optional<Step> step_;
    bool saving_ = false;
};

}  // namespace voxstage::viewer
