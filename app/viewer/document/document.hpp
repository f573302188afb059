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
    FileWatch watch;                       // Made before the file is read, so that no change is missed.
    std::shared_ptr<const Scene> scene{};  // Null until one has loaded.

    /// The file's name without its folder.
    std::string name() const { return std::filesystem::path(source).filename().string(); }
    /// Names the scene in the settings, the same wherever the viewer is started from.
    std::string key() const;
    double longest_side() const;
    /// For what shows the tree itself.
    SceneData data() const { return Internals::data(*scene); }
    /// The scene's own cameras, then those that the user has saved for it.
    std::vector<SavedView> views(const Preferences& preferences) const;
};

/// Loads scenes in the background, one at a time.
class SceneLoader {
public:
    struct Status {
        std::string source;
        std::string task;
        double fraction = 0;
    };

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

    std::optional<Status> status() const;
    std::optional<Result> take_result();

private:
    class Job;

    std::function<void()> on_done_;
    std::unique_ptr<Job> job_;
    std::list<std::unique_ptr<Job>> cancelled_;  // A reader may take a while to notice.
};

}  // namespace voxstage::viewer
