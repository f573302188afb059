#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/internals.hpp"
#include "app/viewer/document/cell_change.hpp"
#include "app/viewer/document/folder_listing.hpp"
#include "app/viewer/document/task.hpp"
#include "app/viewer/settings/preferences.hpp"

namespace voxstage::viewer {

/// Notices that a file has changed, once whoever writes it seems to have finished.
class FileWatch {
public:
    FileWatch() = default;
    explicit FileWatch(std::filesystem::path path);

    /// True once for each change, when two calls in a row have found the file the same.
    bool poll();

private:
    using Stamp = std::optional<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;
    Stamp stamp() const;

    std::filesystem::path path_;
    Stamp reported_;
    Stamp seen_;
};

/// The scene in the window, and where it came from.
struct Document {
    std::string source;
    LoadOptions options;
    FileWatch watch;  // Made before the file is read, so that no change is missed.
    std::shared_ptr<const Scene>
        scene{};  // Null until one has loaded. With the edits, and on the shown frame.
    /// The cells that the file has when it is opened without options. Saved views are kept in those.
    glm::dmat4 source_from_file_cells{1};
    bool file_lacks_source_space = false;  // The viewer has saved it in a format that holds only cells.
    bool has_more_frames = false;          // In the file: it was loaded without them.

    /// The file's name without its folder.
    std::string name() const { return scene_name(source); }
    /// Names the scene in the settings, the same wherever the viewer is started from.
    std::string key() const;
    double longest_side() const;
    bool has_blocks() const { return scene != nullptr && data().blocks != nullptr; }
    bool is_animated() const { return has_more_frames || (scene != nullptr && scene->frame_count() > 1); }
    /// For what shows the tree itself.
    SceneData data() const { return Internals::data(*scene); }
    /// The scene's own cameras, then those that the user has saved for it.
    std::vector<SavedView> views(const Preferences& preferences) const;
    /// The camera as the settings keep it.
    Camera in_file_cells(const Camera& camera) const;
    /// To the cells of the same file, loaded again.
    CellChange change_to(const Document& reloaded) const;
};

/// Loads scenes in the background, one at a time.
class SceneLoader {
public:
    struct Result {
        Document document;
        std::exception_ptr failure{};  // Set if the document has no scene.
        std::vector<std::string> warnings{};
    };

    /// `on_done` is called on the loading thread when there is a result to take.
    explicit SceneLoader(std::function<void()> on_done);
    ~SceneLoader();

    /// Cancels any load that is under way.
    void start(const std::string& source, const LoadOptions& options);
    void cancel();

    std::optional<Task::Status> status() const;
    std::optional<Result> take_result();

private:
    struct Job;

    std::function<void()> on_done_;
    std::unique_ptr<Job> job_;
    std::list<std::unique_ptr<Job>> cancelled_;  // A reader may take a while to notice.
};

}  // namespace voxstage::viewer
