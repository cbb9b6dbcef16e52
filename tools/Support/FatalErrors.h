#ifndef MPS_TOOLS_SUPPORT_FATALERRORS_H
#define MPS_TOOLS_SUPPORT_FATALERRORS_H

namespace mps {

/// The last resort of the promise that a tool never dies of a signal: a fault,
/// a fatal error in LLVM or a lack of memory gives a message and exit status 2.
/// A fault is reported as an "internal error", since it is always a bug.
/// `toolName` must stay valid.
void exitOnFatalErrors(const char *toolName, bool printsJSON);

} // namespace mps

#endif // MPS_TOOLS_SUPPORT_FATALERRORS_H
