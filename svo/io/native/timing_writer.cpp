#include "svo/io/native/timing_writer.hpp"

#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

/// A name is quoted in JSON; a number that was not taken is empty in CSV and null in JSON.
struct Cell {
    std::string_view column;
    std::string text;
    bool is_name = false;
};

std::vector<Cell> cells_of(int frame, const StepRecord& record) {
    const auto share = [&](float LaneUse::* part) {
        return record.lanes ? fmt::format("{:.4f}", *record.lanes.*part) : "";
    };
    return {{"frame", std::to_string(frame)},
            {"stage", std::string(name(record.stage.kind)), true},
            {"pass", std::to_string(record.pass)},
            {"slice", std::to_string(record.slice)},
            {"step", std::string(name(record.step)), true},
            {"where", std::string(name(record.where)), true},
            {"start_ms", fmt::format("{:.4f}", record.start_ms)},
            {"duration_ms", fmt::format("{:.4f}", record.duration_ms)},
            {"rays_in", std::to_string(record.rays_in)},
            {"rays_out", std::to_string(record.rays_out)},
            {"warp_efficiency", share(&LaneUse::active)},
            {"bounce", std::to_string(record.stage.bounce)},
            {"lanes_ended", share(&LaneUse::ended)},
            {"lanes_waiting", share(&LaneUse::waiting)},
            {"warp_instructions", record.lanes ? fmt::format("{:.0f}", record.lanes->issued) : ""}};
}

template <class Show>
std::string join_cells(const std::vector<Cell>& cells, Show show) {
    std::string line;
    for (const Cell& cell : cells) line.append(&cell == cells.data() ? "" : ",").append(show(cell));
    return line;
}

std::string json_member(const Cell& cell) {
    if (cell.is_name) return fmt::format(R"("{}":"{}")", cell.column, cell.text);
    return fmt::format(R"("{}":{})", cell.column, cell.text.empty() ? "null" : cell.text);
}

bool is_json(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    if (extension != ".csv" && extension != ".json") {
        throw wrong_call("{}: timings can be written as .csv or .json", path.string());
    }
    return extension == ".json";
}

}  // namespace

TimingWriter::TimingWriter(const std::filesystem::path& path, const RunInfo& run)
    : json_(is_json(path)), file_(path) {
    if (json_) {
        file_.write(fmt::format("{{{},\n\"steps\":[", json_members(run)));
    } else {
        file_.write(join_cells(cells_of(0, {}), [](const Cell& cell) { return cell.column; }) + '\n');
    }
}

void TimingWriter::add(const FrameProfile& profile) {
    for (const StepRecord& record : profile.steps) {
        const std::vector<Cell> cells = cells_of(profile.frame, record);
        if (json_) {
            file_.write(fmt::format("{}\n{{{}}}", empty_ ? "" : ",", join_cells(cells, json_member)));
        } else {
            file_.write(join_cells(cells, [](const Cell& cell) { return cell.text; }) + '\n');
        }
        empty_ = false;
    }
}

void TimingWriter::commit() {
    if (json_) file_.write("\n]}\n");
    file_.commit();
}

void write_timing(const std::filesystem::path& path, std::span<const FrameProfile> frames) {
    if (lower_case(path.extension().string()) != ".csv")
        throw wrong_call("{}: expected a .csv file", path.string());
    TimingWriter writer(path, {});
    for (int number = 0; FrameProfile frame : frames) {
        frame.frame = number++;
        writer.add(frame);
    }
    writer.commit();
}

}  // namespace voxstage
