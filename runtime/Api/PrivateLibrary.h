// Opens libraries for mps_model_load. They stay in the process, since a status,
// a tensor or an idle OpenMP thread may still need their code. As with dlopen,
// null means a failure that dlerror describes.

#ifndef MPS_RUNTIME_API_PRIVATELIBRARY_H
#define MPS_RUNTIME_API_PRIVATELIBRARY_H

#include <string>

namespace mps {

/// Opens a library of the installation.
void *openLibrary(const std::string &name);

/// Opens a copy of `content`, the library that was read from `path`. The
/// dynamic linker would map the file itself, and writing over that would change
/// the code as it runs. Equal contents share one copy.
void *openPrivateLibrary(const std::string &path, std::string_view content);

} // namespace mps

#endif // MPS_RUNTIME_API_PRIVATELIBRARY_H
