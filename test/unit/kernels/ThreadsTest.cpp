#include "kernels/Threads.h"

#include <gtest/gtest.h>

using namespace mps;

TEST(Threads, ScopeRestoresTheCount) {
  ScopedThreadCount outer(3);
  {
    ScopedThreadCount inner(5);
    EXPECT_EQ(getThreadCount(), 5);
  }
  EXPECT_EQ(getThreadCount(), 3);
}

TEST(Threads, CountMustBePositive) {
  EXPECT_THROW(setThreadCount(0), std::invalid_argument);
}
