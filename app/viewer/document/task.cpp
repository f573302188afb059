#include "app/viewer/document/task.hpp"

#include "svo/util/error.hpp"

namespace voxstage::viewer {

Task::Task(std::string subject, std::function<void(Progress&)> work, std::function<void()> on_done)
    : status_{std::move(subject)}, thread_([this, work = std::move(work), on_done = std::move(on_done)] {
          try {
              work(*this);
          } catch (const Error&) {
              failure_ = std::current_exception();
          } catch (const std::exception& error) {  // Its message does not name the subject.
              failure_ = std::make_exception_ptr(voxstage::failure("{}: {}", status_.subject, error.what()));
          }
          done_ = true;
          on_done();
      }) {}

Task::Status Task::status() const {
    const std::lock_guard lock(mutex_);
    return status_;
}

void Task::warn(std::string_view message) {
    const std::lock_guard lock(mutex_);
    warnings_.emplace_back(message);
}

void Task::show(std::string_view step, double fraction) {
    const std::lock_guard lock(mutex_);
    status_.step = step;
    status_.fraction = fraction;
}

}  // namespace voxstage::viewer
