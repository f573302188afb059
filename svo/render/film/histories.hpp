#pragma once

#include "svo/render/film/block.hpp"
#include "svo/render/job.hpp"

namespace voxstage {

/// What the last two pictures of a Temporal sequence have left: one to read, and one that is being written.
class Histories {
public:
    /// Before a film's first sample. If the last film was developed it becomes the past, unless it was lit
    /// otherwise: then every shadow may have moved, and nothing of it can be trusted.
    void begin_film(const RenderSettings& settings);
    void forget() { past_.settings = present_.settings = std::nullopt; }

    /// Where in its pixel the film's first sample should look.
    glm::vec2 first_aim(const RenderSettings& settings) const;

    /// Gives a job for a film of `settings` its history to write, and its past.
    void lend(Backend& backend, const RenderSettings& settings, DevelopJob& job);
    /// Once that job has run.
    void keep(const RenderSettings& settings) { present_.settings = settings; }

private:
    struct Kept {
        Block block;
        History history;
        std::optional<RenderSettings> settings;  // None unless `history` has been written.
    };

    Kept past_;
    Kept present_;
};

}  // namespace voxstage
