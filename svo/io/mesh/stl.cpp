#include "svo/io/core/bytes.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/mesh/mesh_file.hpp"
#include "svo/io/mesh/polygon.hpp"
#include "svo/io/mesh/statements.hpp"
#include "svo/io/mesh/vertices.hpp"

namespace voxstage {
namespace {

constexpr std::size_t kStlHeader = 84;
constexpr std::size_t kStlFacet = 50;

/// Text opens with "solid". So may binary, but its count has a zero byte or matches the file's size.
bool is_text_stl(std::string_view header, std::uint64_t size) {
    const std::size_t start = std::min(header.find_first_not_of("\xEF\xBB\xBF \t\r\n"), header.size());
    if (lower_case(header.substr(start, 5)) != "solid" || header.find('\0') != std::string_view::npos)
        return false;
    return header.size() < kStlHeader ||
           size != kStlHeader + kStlFacet * load_value<std::uint32_t>(&header[80]);
}

/// The words of STL text, whatever their lines, since some writers put a whole facet on one.
class StlWords {
public:
    explicit StlWords(MeshFile& file) : file_(file), reader_(file.bytes()) {}

    /// In lower case, and with "end loop" and its like as one word. Empty at the end.
    std::string next() {
        const std::string word = lower_case(next_as_written());
        return word == "end" ? word + lower_case(next_as_written()) : word;
    }

    double next_number() {
        const std::string word = glued_.empty() ? std::string(next_as_written()) : std::exchange(glued_, {});
        if (const auto number = parse_mesh_number(word)) return *number;
        if (reader_.left() == 0) fail_cut_short();
        const auto [number, length] = leading_number(word);
        if (length == 0)
            throw failure("line {}: a vertex has \"{}\" in place of a number", line_, excerpt(word));
        if (word[length] == '-' && leading_number(std::string_view(word).substr(length)).second > 0) {
            glued_ = word.substr(length);
        } else {
            file_.leave_out(kEndsOfNumbers);
        }
        return number;
    }

    /// A name runs to the end of its line, unless that line holds the facets too.
    void skip_name() {
        constexpr std::size_t kLongestName = 256;
        const std::string_view ahead = reader_.peek(kLongestName).substr(0, kLongestName);
        const std::string name = lower_case(ahead.substr(0, ahead.find_first_of("\r\n")));
        if (name.size() < ahead.size() && name.find("endloop") == std::string::npos &&
            name.find("endsolid") == std::string::npos)
            reader_.take(name.size());
    }

    void skip_line() {
        reader_.take_until([](char c) { return c == '\n' || c == '\r'; });
    }

    double fraction_read() const { return reader_.fraction_read(); }

private:
    std::string_view next_as_written() {
        if (!std::exchange(glued_, {}).empty()) file_.leave_out(kEndsOfNumbers);
        line_ += std::ranges::count(reader_.take_until([](char c) { return !is_gap(c); }), '\n');
        return reader_.take_until([](char c) { return is_gap(c); });
    }

    MeshFile& file_;
    StreamReader reader_;
    std::uint64_t line_ = 1;
    std::string glued_;  // In columns of a fixed width, a minus sign may be all that parts two numbers.
};

Mesh parse_text_stl(MeshFile& file) {
    Mesh mesh;
    Welder welder(mesh);
    PolygonSplitter splitter(mesh.positions, file);
    StlWords words(file);
    std::vector<std::uint32_t> loop;
    const auto end_loop = [&] {
        if (loop.empty()) return;
        if (mesh.triangles.size() % 4096 == 0) file.report(words.fraction_read());
        make_room(mesh.triangles, loop.size());
        for (const auto [a, b, c] : splitter.split(loop))
            mesh.triangles.push_back({.vertices = {loop[a], loop[b], loop[c]}});
        loop.clear();
    };
    bool ended = false;
    bool in_facet = false;
    for (std::string word; !(word = words.next()).empty();) {
        if (word == "vertex" && in_facet) {
            const glm::dvec3 position{words.next_number(), words.next_number(), words.next_number()};
            loop.push_back(welder.add(position));
        } else if (word == "facet" || word == "endloop" || word == "endfacet" ||
                   word.starts_with("endsolid")) {
            end_loop();
            in_facet = word == "facet";
            ended = word.starts_with("endsolid");
            if (ended) words.skip_line();
        } else if (word == "loop") {
            in_facet = true;
        } else if (!loop.empty()) {
            file.leave_out("words among a facet's vertices");
        } else if (word == "solid" || word == "\xEF\xBB\xBFsolid") {
            ended = false;
            words.skip_name();
        }
    }
    if (!ended) throw failure("there is no endsolid after the last facet: the file is cut short");
    round_to_floats_if_harmless(mesh.positions);
    return mesh;
}

/// Two dialects keep a colour of three times five bits in a facet's spare bytes.
class StlColours {
public:
    explicit StlColours(std::string_view header) {
        const std::size_t mark = header.substr(0, 80 - 4).find("COLOR=");
        magics_ = mark != std::string_view::npos;
        meshlab_ = header.starts_with("COLOR=\x7F\x7F\x7F MATERIAL=");
        if (magics_) plain_ = {header[mark + 6], header[mark + 7], header[mark + 8], 255};
    }

    /// For the facets that have none of their own.
    Rgba plain() const { return plain_; }

    std::optional<Rgba> of_facet(std::uint16_t bits) const {
        const auto channel = [&](int shift) { return ((bits >> shift & 31) * 255 + 15) / 31; };
        const bool flag = bits >> 15 != 0;
        // Materialise Magics clears the flag for a colour, and starts with red. Plain writers leave all zero.
        // MeshLab writes that dialect with the flag set.
        if (magics_ && (flag ? meshlab_ : bits != 0)) return Rgba(channel(0), channel(5), channel(10), 255);
        // VisCAM and SolidView set it, and start with blue.
        if (!magics_ && flag) return Rgba(channel(10), channel(5), channel(0), 255);
        return std::nullopt;
    }

private:
    bool magics_ = false;
    bool meshlab_ = false;
    Rgba plain_{MeshSurface().colour};
};

Mesh parse_binary_stl(MeshFile& file) {
    StreamReader reader(file.bytes());
    const StlColours colours(reader.take(80));
    const auto count = reader.read<std::uint32_t>();
    if (count > reader.left() / kStlFacet)
        throw failure("the header claims {} triangles, more than the file holds: it is cut short or damaged",
                      count);
    if (reader.left() - count * kStlFacet >= kStlFacet)  // Some writers pad the end a little.
        throw failure("the header claims {} triangles, fewer than the file holds: it is damaged", count);

    Mesh mesh;
    make_room(mesh.triangles, count);
    make_room(mesh.positions,
              count / 2 + count / 16);  // A closed surface has half as many vertices as triangles.
    Welder welder(mesh);
    for (std::uint32_t i = 0; i < count; ++i) {
        if (i % 65536 == 0) file.report(reader.fraction_read());
        const std::string_view facet = reader.take(kStlFacet);
        Triangle& triangle = mesh.triangles.emplace_back();
        for (int corner = 0; corner < 3; ++corner) {
            const auto [x, y, z] =
                load_value<std::array<float, 3>>(&facet[12 + 12 * corner]);  // After the normal.
            triangle.vertices[corner] = welder.add({x, y, z});
            mesh.rounding =
                std::max(mesh.rounding, std::max({std::abs(x), std::abs(y), std::abs(z)}) * 0x1p-24);
        }
        if (const auto colour = colours.of_facet(load_value<std::uint16_t>(&facet[48]))) {
            mesh.triangle_colours.resize(count, colours.plain());
            mesh.triangle_colours[i] = *colour;
            mesh.surfaces[0].colour = glm::vec4(255);
        }
    }
    if (mesh.triangle_colours.empty()) mesh.surfaces[0].colour = colours.plain();
    return mesh;
}

}  // namespace

Mesh parse_stl(MeshFile& file) {
    const std::uint64_t size = file.bytes().size();
    const std::string header = file.bytes().part(0, std::min<std::uint64_t>(size, kStlHeader)).read();
    return is_text_stl(header, size) ? parse_text_stl(file) : parse_binary_stl(file);
}

}  // namespace voxstage
