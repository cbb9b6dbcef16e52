// The limits that Linux's control groups, of version 1 or 2, put on a process.

#ifndef MPS_KERNELS_BASE_CONTROLGROUPS_H
#define MPS_KERNELS_BASE_CONTROLGROUPS_H

#include <cstddef>
#include <string>

namespace mps {

// Each gives the tightest limit of the process's groups and those above them,
// or the largest value of its type. `root` is where /proc and /sys are.

size_t findGroupMemoryBytes(const std::string &root = "");

/// The quota of CPU time, rounded up to whole CPUs.
int findGroupCpuCount(const std::string &root = "");

} // namespace mps

#endif // MPS_KERNELS_BASE_CONTROLGROUPS_H
