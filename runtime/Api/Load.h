#ifndef MPS_RUNTIME_API_LOAD_H
#define MPS_RUNTIME_API_LOAD_H

#include <string>

namespace mps {

/// Whether the file is machine code, as mps-compile writes, and no source
/// model.
bool isCompiledFile(const std::string &path);

} // namespace mps

#endif // MPS_RUNTIME_API_LOAD_H
