#ifndef MPS_RUNTIME_API_OWNFOLDER_H
#define MPS_RUNTIME_API_OWNFOLDER_H

#include <filesystem>

namespace mps {

/// The folder of the program or library that this code is linked into.
std::filesystem::path getOwnFolder();

} // namespace mps

#endif // MPS_RUNTIME_API_OWNFOLDER_H
