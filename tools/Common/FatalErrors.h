#ifndef MPS_TOOLS_COMMON_FATALERRORS_H
#define MPS_TOOLS_COMMON_FATALERRORS_H

#include <string>

namespace mps {

/// The last resort of the promise that a tool never dies of a signal: a fault,
/// a fatal error in LLVM or a lack of memory gives a message and exit status 2.
/// A fault is reported as an "internal error", since it is always a bug.
/// `toolName` must stay valid.
void exitOnFatalErrors(const char *toolName, bool printsJSON);

/// Ends the tool in the same way once `seconds` have passed, whatever it is
/// doing. Zero calls that off. `message` must need no escaping in JSON, which
/// `subject` stays out of.
void exitAfter(double seconds, std::string message, std::string subject = "");

} // namespace mps

#endif // MPS_TOOLS_COMMON_FATALERRORS_H
