// How the readers of files refuse one.

#ifndef MPS_RUNTIME_IO_FAULTS_H
#define MPS_RUNTIME_IO_FAULTS_H

#include <stdexcept>
#include <string>

namespace mps {

/// Throws std::invalid_argument unless `holds`.
inline void require(bool holds, std::string_view fault) {
  if (!holds)
    throw std::invalid_argument(std::string(fault));
}

/// Starts the message of what `work` throws with `subject`, and keeps its kind.
template <typename Work>
auto prefixFaults(const std::string &subject, Work work) try {
  return work();
} catch (const std::invalid_argument &error) {
  throw std::invalid_argument(subject + ": " + error.what());
} catch (const std::runtime_error &error) {
  throw std::runtime_error(subject + ": " + error.what());
}

} // namespace mps

#endif // MPS_RUNTIME_IO_FAULTS_H
