#pragma once

#include <deque>
#include <variant>

#include "app/viewer/document/task.hpp"
#include "app/viewer/edit/brush.hpp"
#include "app/viewer/edit/history.hpp"

namespace voxstage::viewer {

/// Makes the versions of a scene that the user asks for, in the order of asking. Any call that derives one
/// scene from another may take seconds, so those run in the background, and no member here waits for them.
class Editor {
public:
    /// `wake` is called from another thread when update() has something to do.
    explicit Editor(std::function<void()> wake) : wake_(std::move(wake)) {}

    /// Starts afresh, with a scene that counts as saved.
    void reset(std::shared_ptr<const Scene> scene);

    /// The dabs of one stroke are one step of the history. They change the frame that scene() shows now.
    void begin_stroke();
    void add(const Dab& dab);
    void undo() { queue_.emplace_back(Undo{}); }
    void redo() { queue_.emplace_back(Redo{}); }
    void show_frame(int number);
    /// Drops all but the few dabs that are under way.
    void cancel();

    /// Takes in what has been done, and starts on what is next. Throws what an edit threw, and drops the
    /// rest.
    void update();

    const std::shared_ptr<const Scene>& scene() const { return scene_; }
    /// The frame that it will show when all is done.
    int frame_to_come() const;
    bool is_busy() const { return job_ != nullptr || !queue_.empty(); }
    /// Busy with more than a change of frame.
    bool is_editing() const;
    /// Whether there are changes that no file has, be they only on their way.
    bool has_unsaved_edits() const { return !history_.is_saved() || is_editing(); }

    History& history() { return history_; }
    const History& history() const { return history_; }

private:
    struct Touch {
        Dab dab;
        std::uint64_t stroke;
    };
    struct Undo {};
    struct Redo {};
    struct ShowFrame {
        int number;
    };
    using Command = std::variant<Touch, Undo, Redo, ShowFrame>;

    /// Dabs of one stroke, or else a change of frame.
    struct Job {
        std::uint64_t stroke = 0;
        std::deque<Dab> dabs;  // It leaves those that it had no time for.
        bool is_cancelled = false;
        std::optional<int> frame;
        std::shared_ptr<const Scene> result;  // Null if nothing has changed.
        std::optional<Task> task;

        void run(const Scene& from);
    };

    void start_next();
    void finish(Job& job);

    std::function<void()> wake_;
    std::shared_ptr<const Scene> scene_;
    History history_;
    std::uint64_t strokes_ = 0;
    std::deque<Command> queue_;
    std::unique_ptr<Job> job_;
    std::vector<std::unique_ptr<Job>> abandoned_;  // For an earlier scene. An edit cannot be stopped.
};

}  // namespace voxstage::viewer
