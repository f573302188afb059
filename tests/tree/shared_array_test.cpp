#include "svo/util/shared_array.hpp"

#include <vector>

#include "tests/support/test.hpp"

using namespace voxstage;

TEST_CASE("copies of a shared array never see what another appends") {
    const auto items = [](const SharedArray<int>& array) {
        return std::vector(array.span().begin(), array.span().end());
    };
    SharedArray<int> first;
    first.reserve(3);
    first.push_back(1);
    const SharedArray<int> snapshot = first;
    SharedArray<int> second = first;
    first.push_back(2);
    CHECK(first.data() == snapshot.data());
    second.push_back(3);
    first.append(std::vector{4, 5});
    CHECK(items(snapshot) == std::vector{1});
    CHECK(items(first) == std::vector{1, 2, 4, 5});
    CHECK(items(second) == std::vector{1, 3});
}
