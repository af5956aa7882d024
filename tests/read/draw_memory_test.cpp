#include <gmock/gmock.h>

#include "ktour/draw.hpp"
#include "read/typed_tours.hpp"
#include "support/written_files.hpp"

namespace ktour::draw_memory_test {

using namespace ktour::testing;

TEST(DrawMemory, ReadingKeepsToTheMemoryOrRefuses) {
    const OutputFolder folder;
    folder.write("t.txt", typed_line + std::string(8 << 20, ' ') + '\n');
    const Input input{.path = folder.path("t.txt")};
    DrawOptions options;
    EXPECT_FALSE(draw(input, options).empty());
    options.run.memory = 24 << 20;
    EXPECT_THAT([&] { draw(input, options); }, ::testing::ThrowsMessage<Error>(::testing::HasSubstr("raise `memory`")));
}

}  // namespace ktour::draw_memory_test
