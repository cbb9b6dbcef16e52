#include "dialect/Support/Errors.h"
#include "mlir/AsmParser/AsmParser.h"

#include <gtest/gtest.h>

namespace mps::test {
namespace {

std::string describe(llvm::StringRef text) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  return describeLocation(
      llvm::cast<mlir::LocationAttr>(mlir::parseAttribute(text, &context)));
}

TEST(Location, GivesThePositionAndTheName) {
  EXPECT_EQ(describe(R"(loc("gate"("net.py":3:1)))"), "net.py:3:1 (gate)");
  EXPECT_EQ(describe("loc(unknown)"), "");
}

TEST(Location, FollowsAPyTorchCallStack) {
  EXPECT_EQ(describe(R"(loc(fused["coreai"("op_id":10:0),
      fused<{call_stack = ["Linear$1", "Net$1"], identifiers = ["view"]}>
          ["linear.py":134:0, "net.py":20:0, "torch"("op_id":6:0)]]))"),
            "linear.py:134:0 (Net$1/Linear$1/view)");
}

TEST(Location, LeavesOutApplesOwnSources) {
  EXPECT_EQ(describe(R"(loc("mps_add"("/AppleInternal/Graph.mm":234:0)))"),
            "(mps_add)");
}

} // namespace
} // namespace mps::test
