#include "app/cli/values.hpp"

#include <algorithm>

#include "svo/io/core/text.hpp"
#include "svo/io/image/exr.hpp"
#include "svo/render/settings.hpp"
#include "svo/util/error.hpp"
#include "svo/util/error_context.hpp"
#include "svo/util/output_file.hpp"

namespace voxstage {
namespace {

/// "a|b|c" as "a, b or c".
std::string in_words(std::string_view choices) {
    const std::vector<std::string_view> names = split(choices, '|');
    std::string words;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (i > 0) words += i + 1 < names.size() ? ", " : " or ";
        words += names[i];
    }
    return words;
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
        end = text.find(separator);
        parts.push_back(trim(text.substr(0, end)));
    }
    return parts;
}

std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most) {
    const auto value = parse_number<std::int64_t>(text);
    if (!value || *value < least || *value > most) {
        throw wrong_call("expected a whole number from {} to {}, not '{}'", least, most, text);
    }
    return *value;
}

double parse_real(std::string_view text, double least, double most) {
    const auto value = parse_number<double>(text);
    if (value && *value >= least && *value <= most) return *value;
    throw wrong_call("expected a number from {:g} to {:g}, not '{}'", least, most, text);
}

double parse_positive(std::string_view text) {
    const auto value = parse_number<double>(text);
    if (value && *value > 0 && *value <= kLargestNumber) return *value;
    throw wrong_call("expected a number above 0, not '{}'", text);
}

glm::dvec3 parse_vector(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() != 3)
        throw wrong_call("expected three numbers with commas between them, not '{}'", text);
    return {parse_real(parts[0]), parse_real(parts[1]), parse_real(parts[2])};
}

glm::ivec2 parse_size(std::string_view text) {
    const std::string lower = lower_case(text);
    const std::vector<std::string_view> parts = split(lower, 'x');
    if (parts.size() != 2) throw wrong_call("expected a size such as 1920x1080, not '{}'", text);
    return {parse_integer(parts[0], 1, kMaxImageSide), parse_integer(parts[1], 1, kMaxImageSide)};
}

int parse_choice(std::string_view text, std::string_view choices) {
    const std::vector<std::string_view> names = split(choices, '|');
    const auto found = std::find(names.begin(), names.end(), lower_case(text));
    if (found == names.end()) throw wrong_call("expected {}, not '{}'", in_words(choices), text);
    return static_cast<int>(found - names.begin());
}

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
    return lower_case(path.extension().string()) == extension;
}

std::filesystem::path parse_output(std::string_view text, std::string_view extensions) {
    for (const std::string_view extension : split(extensions, '|')) {
        if (has_extension(text, extension)) return text;
    }
    throw wrong_call("expected a file name that ends in {}, not '{}'", in_words(extensions), text);
}

void require_outputs(const std::vector<std::filesystem::path>& paths,
                     const std::vector<std::filesystem::path>& inputs) {
    std::error_code unknown;
    const auto place = [&](const std::filesystem::path& path) {
        return weakly_canonical(absolute(path, unknown), unknown);
    };
    std::vector<std::filesystem::path> taken;
    std::transform(inputs.begin(), inputs.end(), std::back_inserter(taken), place);
    for (const std::filesystem::path& path : paths) {
        if (has_extension(path, ".exr")) with_context(path.string(), require_openexr);
        if (path.empty() || is_other(path, unknown))
            continue;  // Opening a pipe to test it would end its reader.
        if (is_directory(path, unknown)) throw failure("{}: cannot write: it is a folder", path.string());
        const OutputFile trial(path);
        if (std::find(taken.begin(), taken.end(), place(path)) != taken.end()) {
            throw wrong_call("{}: this output would replace another file of the same call", path.string());
        }
        taken.push_back(place(path));
    }
}

}  // namespace voxstage
