#include "svo/io/mesh/gltf_document.hpp"

#include <cmath>
#include <limits>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/text.hpp"

namespace voxstage::gltf {
namespace {

template <class T>
void load_components(std::string_view bytes, bool normalised, std::span<double> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = load_value<T>(&bytes[i * sizeof(T)]);
        if (std::is_integral_v<T> && normalised)
            values[i] = std::max(values[i] / std::numeric_limits<T>::max(), -1.0);
    }
}

Component component_of(const Json& type) {
    const std::uint64_t code = whole(type);
    if (code < 5120 || code > 5126 || code == 5124)
        throw failure("an accessor has the unknown component type {}", code);
    return static_cast<Component>(code);
}

int width_of(const std::string& type) {
    static const std::map<std::string, int> kWidths{
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    if (!kWidths.contains(type)) throw failure("a mesh uses an accessor of the type \"{}\"", excerpt(type));
    return kWidths.at(type);
}

}  // namespace

const Json& member(const Json& object, const char* key) {
    static const Json kNull;
    if (!object.is_object() && !object.empty())
        throw failure("not valid glTF: what should hold \"{}\" is no object", excerpt(key));
    const auto found = object.find(key);
    return found == object.end() ? kNull : *found;
}

const Json& extension(const Json& object, const char* name) {
    return member(member(object, "extensions"), name);
}

std::uint64_t whole(const Json& value, std::optional<std::uint64_t> fallback) {
    if (value.is_null() && fallback) return *fallback;
    const double real = value.is_number() ? value.get<double>() : -1;
    if (real < 0 || real > 0x1p48 || real != std::floor(real))
        throw failure("not valid glTF: a count or an index is {}", value.is_number() ? value.dump()
                                                                   : value.is_null() ? "missing"
                                                                                     : "no number");
    return static_cast<std::uint64_t>(real);
}

double number(const Json& value, double fallback) {
    return value.is_null() ? fallback : value.get<double>();
}

glm::dvec4 numbers(const Json& list, glm::dvec4 fallback) {
    for (int i = 0; i < 4 && i < std::ssize(list); ++i) fallback[i] = list.at(i).get<double>();
    return fallback;
}

std::size_t Accessor::Layout::bytes() const {
    if (component >= Component::uint32) return 4 * width;
    return component >= Component::int16 ? 2 * width : width;
}

Accessor::Accessor(Layout layout, std::uint64_t count, const std::optional<InputFile>& bytes,
                   std::uint64_t stride)
    : layout_(layout), count_(count), stride_(stride == 0 ? layout.bytes() : stride) {
    if (!bytes || count == 0) return;
    if (stride_ < layout.bytes()) throw failure("an accessor's elements overlap");
    if (bytes->size() < layout.bytes() || count - 1 > (bytes->size() - layout.bytes()) / stride_)
        throw failure("an accessor of {} elements is out of range of its buffer view", count);
    reader_.emplace(bytes->part(0, (count - 1) * stride_ + layout.bytes()));
}

void Accessor::overlay(Accessor indices, Accessor values) {
    sparse_.push_back(std::move(indices));
    sparse_.push_back(std::move(values));
    find_next_replacement();
}

void Accessor::find_next_replacement() {
    if (sparse_[0].read_ == sparse_[0].count_) return;
    const double index = sparse_[0].next()[0];
    if (!(index > replaced_ && index < static_cast<double>(count_)))
        throw failure("a sparse accessor's indices are out of order or of range");
    replaced_ = index;
}

std::span<const double> Accessor::next() {
    if (read_ == count_)
        throw failure("an accessor has fewer elements than there are vertices, joints or instances");
    const std::span values(element_.data(), layout_.width);
    if (reader_) {
        const std::string_view bytes = reader_->take(read_ + 1 < count_ ? stride_ : layout_.bytes());
        constexpr std::array kLoaders{load_components<std::int8_t>,  load_components<std::uint8_t>,
                                      load_components<std::int16_t>, load_components<std::uint16_t>,
                                      load_components<std::int32_t>, load_components<std::uint32_t>,
                                      load_components<float>};
        kLoaders[static_cast<int>(layout_.component) - static_cast<int>(Component::int8)](
            bytes, layout_.normalised, values);
    }
    if (static_cast<double>(read_++) != replaced_) return values;
    find_next_replacement();
    sparse_[1].layout_ = layout_;
    return sparse_[1].next();
}

glm::dvec4 Accessor::next_vector() {
    const std::span<const double> values = next();
    glm::dvec4 vector(0, 0, 0, 1);
    for (int i = 0; i < std::min(layout_.width, 4); ++i) vector[i] = values[i];
    return vector;
}

Document::Document(MeshFile& file) : file_(file) {
    InputFile text = file.bytes();
    if (text.size() >= 4 && text.part(0, 4).read() == "glTF") {
        const auto word = [&](std::uint64_t offset) -> std::uint64_t {
            return load_value<std::uint32_t>(&file.bytes().part(offset, 4).read().front());
        };
        if (word(4) != 2) throw failure("only glTF 2 can be read");
        const std::uint64_t end = word(8);
        if (end > text.size()) fail_cut_short();
        // Each chunk is a length, a type and the bytes, padded to four. JSON comes first, and then the
        // buffer.
        constexpr std::uint64_t kFirstChunk = 12;
        constexpr std::uint32_t kBinaryType = 0x004E4942;
        text = text.part(kFirstChunk + 8, word(kFirstChunk));
        for (const std::uint64_t length : {text.size(), (text.size() + 3) / 4 * 4}) {
            const std::uint64_t second = kFirstChunk + 8 + length;
            if (second + 8 <= end && word(second + 4) == kBinaryType)
                binary_chunk_ = file.bytes().part(second + 8, word(second));
        }
    }
    root_ = Json::parse(without_byte_order_mark(text.read()));
    const Json& version = root_.at("asset").at("version");
    if (version != 2 && !(version.is_string() && version.get<std::string>().starts_with('2')))
        throw failure("only glTF 2 can be read");
}

const Json& Document::item(const char* list, const Json& index) const {
    const Json& items = member(root_, list);
    if (whole(index) >= items.size()) throw failure("it uses {}[{}], which is not there", list, whole(index));
    return items.at(whole(index));
}

InputFile Document::buffer(const Json& index) {
    if (const auto known = buffers_.find(whole(index)); known != buffers_.end()) return known->second;
    const Json& buffer = item("buffers", index);
    std::optional<InputFile> bytes = binary_chunk_;
    std::string name = fmt::format("buffer {}", whole(index));
    if (buffer.contains("uri")) {
        const auto& uri = buffer.at("uri").get_ref<const std::string&>();
        if (uri.starts_with("data:")) {
            bytes = decode_data_uri(uri);
        } else {
            name = fmt::format("the buffer \"{}\"", printable_name(uri));
            const auto path = file_.find(uri);
            bytes = path ? std::optional(InputFile::unheld(*path)) : std::nullopt;
        }
    } else if (whole(index) != 0) {
        bytes.reset();
    }
    if (!bytes) throw failure("{} is missing", name);
    if (bytes->size() < whole(member(buffer, "byteLength"), 0)) throw failure("{} is cut short", name);
    return buffers_.emplace(whole(index), *bytes).first->second;
}

InputFile Document::view(const Json& index) {
    const Json& view = item("bufferViews", index);
    const InputFile bytes = buffer(view.at("buffer"));
    const std::uint64_t offset = whole(member(view, "byteOffset"), 0);
    const std::uint64_t length = whole(view.at("byteLength"));
    if (offset + length > bytes.size())
        throw failure("buffer view {} is out of range of its buffer", whole(index));
    return bytes.part(offset, length);
}

Accessor Document::accessor(const Json& index) {
    const auto bytes_of = [&](const Json& user) {
        const InputFile bytes = view(user.at("bufferView"));
        const std::uint64_t offset = std::min(whole(member(user, "byteOffset"), 0), bytes.size());
        return bytes.part(offset, bytes.size() - offset);
    };
    const Json& entry = item("accessors", index);
    const Accessor::Layout layout{.component = component_of(entry.at("componentType")),
                                  .width = width_of(entry.at("type").get<std::string>()),
                                  .normalised = entry.value("normalized", false)};
    const std::uint64_t count = whole(entry.at("count"));
    Accessor accessor(layout, count, std::nullopt);
    if (entry.contains("bufferView")) {
        const std::uint64_t stride =
            whole(member(item("bufferViews", entry.at("bufferView")), "byteStride"), 0);
        accessor = Accessor(layout, count, bytes_of(entry), stride);
    }
    if (const Json& sparse = member(entry, "sparse"); !sparse.is_null()) {
        const Json& indices = sparse.at("indices");
        const std::uint64_t replaced = whole(sparse.at("count"));
        accessor.overlay(
            Accessor({.component = component_of(indices.at("componentType"))}, replaced, bytes_of(indices)),
            Accessor(layout, replaced, bytes_of(sparse.at("values"))));
    }
    return accessor;
}

InputFile decode_data_uri(std::string_view uri) {
    constexpr std::string_view kMark = ";base64,";
    static constexpr auto kDigitValues = [] {
        constexpr std::string_view kDigits =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::array<int, 256> values{};
        values.fill(-1);
        for (int i = 0; i < 64; ++i) values[kDigits[i]] = i;
        return values;
    }();
    const std::size_t mark = uri.find(kMark);
    if (mark == std::string_view::npos) throw failure("a data URI is not in base64");
    std::string bytes;
    bytes.reserve(uri.size() / 4 * 3);
    std::uint32_t bits = 0;
    int count = 0;
    for (const unsigned char digit : uri.substr(mark + kMark.size())) {
        if (digit == '=' || digit <= ' ') continue;
        if (kDigitValues[digit] < 0) throw failure("a data URI is not in base64");
        bits = bits << 6 | kDigitValues[digit];
        count += 6;
        if (count < 8) continue;
        count -= 8;
        bytes.push_back(static_cast<char>(bits >> count));
    }
    return InputFile::in_memory(std::move(bytes));
}

}  // namespace voxstage::gltf
