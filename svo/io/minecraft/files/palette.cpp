#include "svo/io/minecraft/files/palette.hpp"

namespace voxstage::minecraft {
namespace {

std::string palette_entry(const nbt::Tag& entry) {
    if (entry.type == nbt::Type::string) return std::string(entry.text());
    const nbt::Compound state(entry);
    // In a list of mixed types, a string is wrapped in a compound, under no name.
    const nbt::Tag* name = state.find_any({"Name", "id", ""});
    std::string text((name != nullptr ? *name : state["Name"]).text());
    if (const nbt::Tag* tag = state.find_any({"Properties", "properties"})) {
        const nbt::Compound properties(*tag);
        char before = '[';
        for (const nbt::Tag& property : properties.members()) {
            if (property.type == nbt::Type::string)
                text += fmt::format("{}{}={}", std::exchange(before, ','), property.name, property.text());
        }
    }
    return text;
}

}  // namespace

std::vector<std::string> read_palette(const nbt::Tag& list) {
    constexpr std::size_t kMostEntries = 1 << 17;
    std::vector<std::string> palette;
    list.for_each_item([&](const nbt::Tag& entry) {
        if (palette.size() == kMostEntries) throw failure("a palette has over {} entries", kMostEntries);
        palette.push_back(palette_entry(entry));
    });
    return palette;
}

std::vector<StateNumber> numbers_of(const std::vector<std::string>& palette, StateTable& states) {
    std::vector<StateNumber> numbers(palette.size());
    for (std::size_t i = 0; i < palette.size(); ++i) numbers[i] = states.number(palette[i]);
    return numbers;
}

void fail_not_in_palette(std::int64_t index) {
    throw failure("a block has the number {}, which the palette lacks", index);
}

void warn_of_entities(std::size_t count, Progress& progress) {
    if (count > 0)
        progress.warn(
            fmt::format("entities, such as mobs and paintings, are left out: the file has {}", count));
}

}  // namespace voxstage::minecraft
