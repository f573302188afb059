#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "svo/io/scene_io.hpp"

namespace voxstage::viewer {

/// Loads scenes in the background, one at a time.
class SceneLoader {
public:
    struct Status {
        std::string source;
        std::string task;
        double fraction = 0;
    };

    struct Result {
        std::string source;
        LoadOptions options;
        std::shared_ptr<const SceneData> scene{};  // Null after a failure,
        std::string error{};                       // and then this says why.
        std::exception_ptr failure{};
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

}  // namespace voxstage::viewer
