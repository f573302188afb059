#include "app/viewer/document/discard_guard.hpp"

#include <utility>

namespace voxstage::viewer {

void DiscardGuard::ask(Step step, bool at_stake) {
    step_ = std::move(step);
    saving_ = false;
    if (!at_stake) discard();
}

void DiscardGuard::discard() {
    if (const std::optional<Step> step = std::exchange(step_, {})) step->take();
}

void DiscardGuard::saved() {
    if (step_ && step_->follows_saving) return discard();
    cancel();
}

}  // namespace voxstage::viewer
