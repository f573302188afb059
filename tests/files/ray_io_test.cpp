#include "app/files/ray_io.hpp"

#include <fstream>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/io/samples.hpp"
#include "tests/support/test.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

std::vector<double> read_numbers(std::string_view name, std::string_view bytes, std::size_t batch = 2) {
    const TempFolder folder;
    RayReader reader(folder.write(name, bytes));
    std::vector<double> numbers;
    for (std::vector<PreciseRay> rays; reader.read(rays, batch, {.t_min = 2, .t_max = 3});) {
        REQUIRE(rays.size() <= batch);
        REQUIRE((rays.back().t_min == 2 && rays.back().t_max == 3));
        for (const auto& [o, t_min, d, t_max] : rays)
            numbers.insert(numbers.end(), {o.x, o.y, o.z, d.x, d.y, d.z});
    }
    return numbers;
}

const std::string kHitColumns = "hit,t,x,y,z,nx,ny,nz";
using HitRow = std::array<double, 8>;

std::string write_hits(std::string_view name, const std::vector<HitRow>& hits) {
    const TempFolder folder;
    TableWriter writer(folder / name, kHitColumns);
    for (const HitRow& hit : hits)
        writer.write(1, [&](std::size_t, std::span<double> row) { std::ranges::copy(hit, row.begin()); });
    CHECK(!std::filesystem::exists(folder / name));
    writer.commit();
    return read_file(folder / name);
}

}  // namespace

TEST_CASE("CSV rays read the same however they were saved") {
    const std::string text = GENERATE(
        "0.5,-2,3,0,0,1\n4,5,6,1e-3,0,0\n",
        "\xEF\xBB\xBFOX,OY,OZ,DX,DY,DZ\r\n0.5,-2,3,0,0,1\r\n\r\n4,5,6,1E-03,0,0\r\n,,,,,",
        "# ox oy oz\n\n .5  -2 +3 0 0 1\r4 5 6 0.001 0 0\r", "0,5;-2;3;0;0;1;\n4;5;6;0,001;0;0;\n",
        "x\ty\tz\tu\tv\tw\n\"0.5\"\t-2\t3\t0\t0\t1\n4\t5\t6\t0.001\t0\t0\n",
        "# dx dy dz ox oy oz\n0 0 1 0.5 -2 3\n0.001 0 0 4 5 6\n",
        "Rays for the north wall survey\n0.5,-2,3,0,0,1\n4,5,6,1e-3,0,0\n",
        "\"Scan 3, "
        "north\",,,,,\nExported,2024-01-05\n,,,,,\ndx,dy,dz,ox,oy,oz\n0,0,1,0.5,-2,3\n1e-3,0,0,4,5,6\n",
        "\xEF\xBB\xBFsep=;\r\n2024 survey\r\nx;y;z;u;v;w\r\n0,5;-2;3;0;0;1\r\n4;5;6;0,001;0;0\r\n",
        "sep=:\n0.5:-2:3:0:0:1\n4:5:6:0.001:0:0\n",
        "Dir X,Dir Y,Dir Z,origin_x (m),origin_y (m),origin_z (m)\n0,0,1,0.5,-2,3\n1e-3,0,0,4,5,6\n",
        "note,ox,oy,oz,dx,dy,dz,id\n\"a \"\",7\",0.5,-2,3,0,0,1,\nb,4,5,6,1e-3,0,0,\n",
        ",dx,dy,dz,ox,oy,oz,note\n0,0,0,1,0.5,-2,3,a\n1,0.001,0,0,4,5,6,\n");
    CAPTURE(text);
    CHECK(read_numbers("r.csv", text) == std::vector<double>{0.5, -2, 3, 0, 0, 1, 4, 5, 6, 0.001, 0, 0});
}

TEST_CASE("a row of empty cells between rays is ambiguous") {
    CHECK_THROWS_WITH(read_numbers("r.csv", "1,2,3,0,0,1\n,,,,,\n4,5,6,1,0,0\n"),
                      MENTIONS("line 2 before it has only empty cells"));
}

TEST_CASE("a first row that may be pandas' header is cast, with a warning") {
    const auto warning = [](std::string_view text) {
        const TempFolder folder;
        RayReader reader(folder.write("r.csv", text));
        std::vector<PreciseRay> rays;
        reader.read(rays, 10);
        CHECK(rays.size() == 2);
        return reader.warning().value_or("");
    };
    CHECK_THAT(warning("0,1,2,3,4,5\n1,1,1,0,0,1\n"), MENTIONS("r.csv: the row 0,1,2,3,4,5"));
    CHECK(warning("1,1,1,0,0,1\n0,1,2,3,4,5\n").empty());
}

TEST_CASE("CSV rays may be NaN, infinite, none, or more than fit the buffer") {
    const std::vector<double> odd = read_numbers("r.csv", "nan,NaN,inf,-inf,nan,nan");
    REQUIRE(odd.size() == 6);
    CHECK((std::isnan(odd[1]) && odd[3] == -HUGE_VAL));
    CHECK(read_numbers("r.csv", "").empty());

    std::string text;
    std::vector<double> expected;
    for (int row = 0; row < 40'000; ++row) {
        text += std::to_string(row) + ",1,2,3,4,5\r\n";
        expected.insert(expected.end(), {double(row), 1, 2, 3, 4, 5});
    }
    CHECK((read_numbers("r.csv", text, 999) == expected));
}

TEST_CASE("bad rays are refused with the file, the line and the cause") {
    const auto [name, bytes, cause] = GENERATE(table<std::string, std::string, std::string>({
        {"r.csv", "1,2,x,4,5,6\n", "line 1: \"x\" is not a number"},
        {"r.csv", "1,2,3,4,5,6\r\n\r\n1,2,3,4,5\r\n", "line 3: expected 6 columns, found 5"},
        {"r.csv", "1,5,2,3,4,5,6\n", "line 1: expected 6 columns, found 7"},
        {"r.csv", "1,,3,4,5,6\n", "line 1: \"\" is not a number"},
        {"r.csv", "1,2,3,4,5,6\n#N/A,2,3,4,5,6\n", "line 2: \"#N/A\" is not a number"},
        {"r.csv", "#N/A,#N/A,#N/A,#N/A,#N/A,#N/A\n1,2,3,4,5,6\n", "line 1: \"#N/A\" is not a number"},
        {"r.csv", "x,2,3,4,5,6\n1,2,3,4,5,6\n", "line 1: \"x\" is not a number"},
        {"r.csv", "1,2,x\n1,2,3,4,5,6\n", "line 1: expected 6 columns, found 3"},
        {"r.csv", "A title\nand no rays\n", "line 2: expected 6 columns, found 3"},
        {"r.csv", "1,2,3,4,5,6\nTotal\n", "line 2: expected 6 columns, found 1"},
        {"r.csv", "1.500;2;3;4;5;6\n0,5;2;3;4;5;6\n", "line 2: the table has decimal commas, so \"1.500\""},
        {"r.csv", "ox,oy,oz,target_x,target_y,target_z\n", "line 1: the header names a target"},
        {"r.csv", "dx,dy,dz,x,y,z\n", "line 1: the header lacks ox"},
        {"r.csv", std::string(100'000, '1'), "line 1 is over"},
        {"r.npy", npy_file("<f4", "6,", std::string(24, 0)), "rays must have the shape (N, 6), not (6,)"},
        {"r.npy", npy_file("<f4", "2, 6", std::string(47, 0)), "the file ends early"},
    }));
    std::string message;
    try {
        read_numbers(name, bytes);
    } catch (const Error& error) {
        message = error.what();
    }
    CAPTURE(message, cause);
    CHECK(message.find(name + ": " + cause) != std::string::npos);
}

TEST_CASE(".npy rays are read in either order, width and endianness") {
    const bool fortran = GENERATE(false, true);
    const std::string type = GENERATE("<f4", ">f4", "<f8", ">f8");
    std::string data;
    std::vector<double> expected;
    for (int i = 0; i < 30; ++i) {
        const double value = 0.5 + (fortran ? i % 5 * 6 + i / 5 : i);
        const std::string item = type[2] == '4' ? little(float(value)) : little(value);
        data += type[0] == '<' ? item : std::string(item.rbegin(), item.rend());
        expected.push_back(0.5 + i);
    }
    CHECK(read_numbers("r.NPY", npy_file(type, "5, 6", data, fortran)) == expected);
}

TEST_CASE("rays that are saved again while they are read are refused") {
    std::string rows;
    for (int row = 0; row < 50'000; ++row) rows += "1,2,3,4,5,6\n";
    const bool is_npy = GENERATE(false, true);
    const char* name = is_npy ? "r.npy" : "r.csv";
    const TempFolder folder;
    RayReader reader(folder.write(name, is_npy ? npy_file("|u1", "100000, 6", rows) : rows));
    std::vector<PreciseRay> rays;
    REQUIRE(reader.read(rays, 10));
    std::ofstream(folder / name) << "1,2,3,4,5,6\n";  // In place: a new file would leave the open one whole.
    CHECK_THROWS_WITH(reader.read(rays, 100'000), MENTIONS("the file changed while it was being read"));
}

TEST_CASE("hits are written as CSV or .npy") {
    const std::vector<HitRow> hits{{1, 0.1 + 0.2, 10000, 0, 65535, -0.0, -1, 0},
                                   {0, HUGE_VAL, -1, -1, -1, 0, 0, 0}};
    CHECK(write_hits("h.csv", {}) == "hit,t,x,y,z,nx,ny,nz\n");
    CHECK(write_hits("h.csv", hits) ==
          "hit,t,x,y,z,nx,ny,nz\n1,0.30000000000000004,10000,0,65535,0,-1,0\n0,inf,-1,-1,-1,0,0,0\n");
    const std::string npy = write_hits("h.npy", hits);
    CHECK(npy.starts_with("\x93NUMPY" + little('\1', '\0', 'v', '\0') +
                          "{'descr': '<f8', 'fortran_order': False, 'shape': (2, 8), }"));
    CHECK(npy.substr(127) == '\n' + little(1.0, 0.1 + 0.2, 10000.0, 0.0, 65535.0, -0.0, -1.0, 0.0, 0.0,
                                           HUGE_VAL, -1.0, -1.0, -1.0, 0.0, 0.0, 0.0));
}

TEST_CASE("hits go through a pipe or a link, and do not replace it") {
    const TempFolder folder;
    REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
    const int reader = open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
    TableWriter(folder / "pipe", kHitColumns).commit();
    std::array<char, 100> received{};
    CHECK(read(reader, received.data(), received.size()) == 21);
    close(reader);
    CHECK(std::filesystem::is_fifo(folder / "pipe"));

    std::filesystem::create_symlink(folder.write("old.csv", "old"), folder / "link.csv");
    TableWriter(folder / "link.csv", kHitColumns).commit();
    CHECK(read_file(folder / "old.csv").starts_with("hit,"));
}
