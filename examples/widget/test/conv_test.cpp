#include "skips.hpp"

TEST(Conv, RunsOnDevice)
{
    SKIP_IF_NO_DEVICES();
    EXPECT_TRUE(run(small_problem()));
}

TEST(Conv, LargeTensor)
{
    // Overflows the shadow memory, see #21.
    SKIP_IF_ASAN();
    EXPECT_TRUE(run(large_problem()));
}
