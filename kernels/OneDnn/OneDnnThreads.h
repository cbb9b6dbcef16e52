// oneDNN starts parallel regions of its own. It divides its work for the count
// that it asks for, and leaves out the shares of threads that it does not get.

#ifndef MPS_KERNELS_ONEDNN_ONEDNNTHREADS_H
#define MPS_KERNELS_ONEDNN_ONEDNNTHREADS_H

namespace mps {

/// Whether the shared library that holds `address` calls the OpenMP runtime
/// that we do. The dynamic linker gives it any that was in the process first,
/// such as PyTorch's, whose threads we could neither count nor have back after
/// a fork.
bool sharesOurOpenMp(const void *address);

/// For a scope, the calling thread's parallel regions ask for exactly `count`
/// threads. Its own settings of OpenMP then come back.
class OneDnnTeam {
public:
  explicit OneDnnTeam(int count);
  ~OneDnnTeam();
  OneDnnTeam(const OneDnnTeam &) = delete;
  OneDnnTeam &operator=(const OneDnnTeam &) = delete;

  /// Whether they get them all, each in the default floating-point mode.
  bool isGranted() const;

private:
  int count, previousCount;
  bool wasDynamic;
};

} // namespace mps

#endif // MPS_KERNELS_ONEDNN_ONEDNNTHREADS_H
