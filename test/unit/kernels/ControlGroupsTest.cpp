#include "kernels/Base/ControlGroups.h"

#include <climits>
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>

using namespace mps;

namespace {

/// A folder that stands in for /proc and /sys.
class ControlGroups : public testing::Test {
protected:
  void SetUp() override { ASSERT_NE(mkdtemp(root.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(root); }

  void write(const std::string &name, const std::string &text) const {
    std::filesystem::path path = root + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << "\n";
  }

  std::string root = testing::TempDir() + "groups-XXXXXX";
};

} // namespace

TEST_F(ControlGroups, NoneIsNoLimit) {
  EXPECT_EQ(findGroupCpuCount(root), INT_MAX);
  EXPECT_EQ(findGroupMemoryBytes(root), SIZE_MAX);
}

TEST_F(ControlGroups, VersionTwoTakesTheTightestAncestor) {
  write("/proc/self/cgroup", "0::/pods/a:b/c");
  write("/sys/fs/cgroup/pods/a:b/c/cpu.max", "max 100000");
  write("/sys/fs/cgroup/pods/a:b/c/memory.max", "max");
  write("/sys/fs/cgroup/pods/a:b/cpu.max", "800000 100000");
  write("/sys/fs/cgroup/pods/a:b/memory.max", "4096");
  write("/sys/fs/cgroup/pods/cpu.max", "125000 50000");
  write("/sys/fs/cgroup/pods/other/cpu.max", "1000 100000");
  EXPECT_EQ(findGroupCpuCount(root), 3);
  EXPECT_EQ(findGroupMemoryBytes(root), 4096U);
}

TEST_F(ControlGroups, APartOfOneCpuIsOne) {
  write("/proc/self/cgroup", "0::/");
  write("/sys/fs/cgroup/cpu.max", "1000 100000");
  EXPECT_EQ(findGroupCpuCount(root), 1);
}

TEST_F(ControlGroups, VersionOneInAContainerThatSeesOnlyItsOwnGroup) {
  write("/proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/box/7/job\n0::/");
  write("/proc/self/mountinfo", "31 25 0:27 /box/7 /my\\040groups rw shared:9 "
                                "- cgroup cgroup rw,cpu,cpuacct");
  write("/my groups/cpu.cfs_quota_us", "-1");
  write("/my groups/cpu.cfs_period_us", "100000");
  EXPECT_EQ(findGroupCpuCount(root), INT_MAX);
  write("/my groups/job/cpu.cfs_quota_us", "200000");
  write("/my groups/job/cpu.cfs_period_us", "100000");
  EXPECT_EQ(findGroupCpuCount(root), 2);
}
