#include "svo/io/minecraft/files/nbt.hpp"

#include <cmath>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/text.hpp"

namespace voxstage::nbt {
namespace {

constexpr std::size_t kMaxMembers = 1 << 16;
constexpr std::size_t kMaxTags = 1 << 25;
constexpr int kMaxNesting = 512;  // Minecraft's own limit.

/// Of a number, or of an array's item.
std::size_t item_size(Type type) {
    constexpr std::array<std::size_t, 13> kSizes{0, 1, 2, 4, 8, 4, 8, 1, 1, 0, 0, 4, 8};
    return kSizes[static_cast<int>(type)];
}

class TagReader {
public:
    explicit TagReader(std::string_view bytes) : reader_(bytes, "the NBT data") {}

    Type read_type() {
        const auto type = reader_.read<Type>();
        if (type > Type::long_array)
            throw failure("the NBT data is damaged: no tag has the type {}", int(type));
        return type;
    }
    std::string_view read_name() { return reader_.take(reader_.read_big_endian<std::uint16_t>()); }
    std::uint32_t read_count() { return reader_.read_big_endian<std::uint32_t>(); }
    std::string_view rest() const { return reader_.rest(); }

    Tag read_payload(Type type, std::string_view name) {
        const std::string_view before = rest();
        skip(type, 0);
        return {type, name, before.substr(0, before.size() - rest().size())};
    }

private:
    void skip(Type type, int depth) {
        if (depth > kMaxNesting) throw failure("the NBT data is nested over {} deep", kMaxNesting);
        if (++tags_ > kMaxTags) throw failure("the NBT data has over {} tags", kMaxTags);
        if (type == Type::compound) {
            for (Type member = read_type(); member != Type::end; member = read_type()) {
                read_name();
                skip(member, depth + 1);
            }
        } else if (type == Type::list) {
            const Type item = read_type();
            for (std::uint32_t count = read_count(); count > 0 && item != Type::end; --count)
                skip(item, depth + 1);
        } else if (type == Type::string) {
            read_name();
        } else {
            reader_.take(type <= Type::float64 ? 1 : read_count(), item_size(type));
        }
    }

    ByteReader reader_;
    std::size_t tags_ = 0;
};

void require_type(const Tag& tag, bool is_right) {
    if (!is_right) throw failure("the tag \"{}\" has the wrong type", excerpt(tag.name));
}

}  // namespace

std::int64_t Tag::integer() const {
    ByteReader reader(payload, "a number");
    if (type == Type::int8) return reader.read<std::int8_t>();
    if (type == Type::int16) return reader.read_big_endian<std::int16_t>();
    require_type(*this, type == Type::int32);
    return reader.read_big_endian<std::int32_t>();
}

double Tag::real() const {
    constexpr double kLargest = 1e9;
    ByteReader reader(payload, "a number");
    const double value = type == Type::float32   ? reader.read_big_endian<float>()
                         : type == Type::float64 ? reader.read_big_endian<double>()
                                                 : static_cast<double>(integer());
    if (!(std::abs(value) < kLargest))
        throw failure("the tag \"{}\" is {}, which is out of range", excerpt(name), value);
    return value;
}

void Tag::read_numbers(std::span<double> to) const {
    std::size_t count = 0;
    const auto add = [&](const Tag& item) {
        require_type(*this, count < to.size());
        to[count++] = item.real();
    };
    if (type == Type::int_array) {
        for (ByteReader items(array(type), "a list"); !items.at_end();)
            add({Type::int32, name, items.take(4)});
    } else {
        for_each_item(add);
    }
    require_type(*this, count == to.size());
}

std::string_view Tag::text() const {
    require_type(*this, type == Type::string);
    return payload.substr(sizeof(std::uint16_t));
}

std::string_view Tag::array(Type expected) const {
    require_type(*this, type == expected);
    return payload.substr(sizeof(std::uint32_t));
}

void Tag::for_each_item(const std::function<void(const Tag&)>& visit) const {
    require_type(*this, type == Type::list);
    TagReader reader(payload);
    const Type item = reader.read_type();
    for (std::uint32_t count = reader.read_count(); count > 0 && item != Type::end; --count) {
        visit(reader.read_payload(item, name));
    }
}

Compound::Compound(const Tag& tag) {
    require_type(tag, tag.type == Type::compound);
    TagReader reader(tag.payload);
    for (Type type = reader.read_type(); type != Type::end; type = reader.read_type()) {
        if (members_.size() == kMaxMembers) throw failure("an NBT compound has over {} members", kMaxMembers);
        const std::string_view name = reader.read_name();
        members_.push_back(reader.read_payload(type, name));
    }
}

const Tag* Compound::find(std::string_view name) const {
    for (const Tag& member : members_) {
        if (member.name == name) return &member;
    }
    return nullptr;
}

const Tag* Compound::find_any(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
        if (const Tag* member = find(name)) return member;
    }
    return nullptr;
}

const Tag& Compound::operator[](std::string_view name) const {
    const Tag* member = find(name);
    if (member == nullptr) throw failure("the tag \"{}\" is missing", name);
    return *member;
}

std::size_t Compound::count_items(std::string_view name) const {
    std::size_t count = 0;
    if (const Tag* list = find(name); list != nullptr && list->type == Type::list)
        list->for_each_item([&](const Tag&) { ++count; });
    return count;
}

Compound root(std::string_view bytes) {
    if (!bytes.starts_with(static_cast<char>(Type::compound))) throw failure("not a Minecraft NBT file");
    TagReader reader(bytes.substr(1));
    const std::string_view name = reader.read_name();
    return Compound({Type::compound, name, reader.rest()});
}

}  // namespace voxstage::nbt
