#include "runtime/Aot/MappedFile.h"

#include <fcntl.h>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

namespace mps {

MappedFile::MappedFile(const std::string &path) {
  std::string fault;
  int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status{};
  if (file < 0 || fstat(file, &status) != 0) {
    fault = std::generic_category().message(errno);
  } else if (!S_ISREG(status.st_mode)) {
    fault = "not a regular file";
  } else if (status.st_size > 0) {
    void *start =
        mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (start == MAP_FAILED)
      fault = std::generic_category().message(errno);
    else
      bytes = {static_cast<char *>(start), static_cast<size_t>(status.st_size)};
  }
  if (file >= 0)
    close(file);
  if (!fault.empty())
    throw std::invalid_argument(path + ": " + fault);
}

MappedFile::~MappedFile() {
  if (!bytes.empty())
    munmap(const_cast<char *>(bytes.data()), bytes.size());
}

} // namespace mps
