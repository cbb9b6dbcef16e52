include "mlir/IR/OpBase.td"

def Schedule_Dialect : Dialect {
  let name = "sched";
  let cppNamespace = "::mps::sched";
  let useDefaultAttributePrinterParser = 1;
}

class Schedule_Op<string mnemonic, list<Trait> traits = []>
    : Op<Schedule_Dialect, mnemonic, traits>;
