#ifndef MPS_LOWERING_SCHED_DIALECT_TD
#define MPS_LOWERING_SCHED_DIALECT_TD

include "mlir/IR/OpBase.td"

def Schedule_Dialect : Dialect {
  let name = "sched";
  let cppNamespace = "::mps::sched";
  let useDefaultAttributePrinterParser = 1;
}

class Schedule_Op<string mnemonic, list<Trait> traits = []>
    : Op<Schedule_Dialect, mnemonic, traits>;

#endif // MPS_LOWERING_SCHED_DIALECT_TD
