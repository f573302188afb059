#include <set>

#include "app/viewer/input/actions.hpp"
#include "app/viewer/panels/panels.hpp"
#include "tests/support/test.hpp"

namespace voxstage::viewer {

TEST_CASE("no key does two things") {
    std::set<std::pair<int, int>> taken;
    const auto take = [&](Key key) { return taken.emplace(key.code, key.modifiers).second; };
    for (const char code : std::string_view("WASDQE12345678")) take({code});
    for (const Panel& panel : panels()) CHECK(take(panel.key));
    for (const Action& action : all_actions()) {
        CAPTURE(action.summary);
        CHECK(take(action.key));
    }
}

}  // namespace voxstage::viewer
