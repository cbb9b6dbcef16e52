// What Linalg and Tensor lack for a schedule of kernels: first on tensors,
// then, once memory is planned, on buffers.

include "lowering/Sched/FlowOps.td"
include "lowering/Sched/Primitives.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Schedule_WeightOp : Schedule_Op<"weight", [Pure]> {
  let summary = "A constant that is read where it lies";
  let arguments = (ins TypedAttrInterface:$value);
  let results = (outs Schedule_BoundTensor:$result);
  let assemblyFormat = "$value attr-dict `as` type($result)";
}

def Schedule_ExtentOp : Schedule_Op<"extent", [Pure]> {
  let summary = "The value that a formula has in this run";
  let arguments = (ins Schedule_ExtentAttr:$value);
  let results = (outs Index:$result);
  let assemblyFormat = "$value attr-dict";
}

def Schedule_ReshapeOp : Schedule_Op<"reshape", [Pure]> {
  let summary = "The same elements in another shape, where either has formulas";
  let arguments = (ins Schedule_BoundTensor:$source);
  let results = (outs Schedule_BoundTensor:$result);
  let assemblyFormat = "$source attr-dict `:` type($source) `to` type($result)";
}

def Schedule_SymbolsOp : Schedule_Op<"symbols", [Pure]> {
  let summary = "The values of the symbols that a kernel's formulas use";
  let description = "It is the kernel's last input.";
  let arguments = (ins I64ElementsAttr:$symbols);
  let results = (outs StaticShapeTensorOf<[Index]>:$result);
  let assemblyFormat = "$symbols attr-dict `as` type($result)";
}

def Schedule_TasksOp : Schedule_Op<"tasks"> {
  let summary = "The range of tasks that this call of a kernel is to do";
  let results = (outs Index:$begin, Index:$end);
  let assemblyFormat = "attr-dict";
}

def Schedule_PrimitiveCallOp : Schedule_Op<"primitive_call", [Pure]> {
  let summary = "Calls a primitive of kernels/";
  let description = [{
    A contraction has two inputs, and packs those that are constant. With an
    epilogue it gives its sums to that kernel, which takes the remaining inputs
    and writes the result.
  }];
  let arguments = (ins PrimitiveAttr:$primitive,
                       Variadic<Schedule_BoundTensor>:$inputs,
                       OptionalAttr<FlatSymbolRefAttr>:$epilogue,
                       OptionalAttr<TypeAttr>:$sums_type);
  let results = (outs Schedule_BoundTensor:$result);
  let assemblyFormat = [{
    $primitive `(` $inputs `)` attr-dict `:` functional-type($inputs, $result)
  }];
  let extraClassDeclaration = [{
    bool isContraction() {
      return ::mlir::isa<MatmulAttr, ConvolutionAttr>(getPrimitive());
    }
  }];
}

def Schedule_ScatterOp : Schedule_Op<"scatter",
    [Pure, AllTypesMatch<["destination", "result"]>,
     AllShapesMatch<["updates", "offsets"]>]> {
  let summary = "Writes elements at row-major offsets from a base";
  let description = [{
    Without a combiner the offsets must be distinct. With one the writes happen
    in order, and it gives what to store from the old element and the update.
  }];
  let regions = (region MaxSizedRegion<1>:$combiner);
  let arguments = (ins Schedule_BoundTensor:$updates,
                       RankedTensorOf<[Index]>:$offsets,
                       Schedule_BoundTensor:$destination, Schedule_ExtentAttr:$base,
                       Optional<RankedTensorOf<[I1]>>:$mask);
  let results = (outs Schedule_BoundTensor:$result);
  let assemblyFormat = [{
    $updates `into` $destination `[` $base `+` $offsets `]`
    (`if` $mask^ `:` type($mask))? attr-dict `:` type($updates) `,`
    type($offsets) `into` type($destination) ($combiner^)?
  }];
}

def Schedule_ScanOp : Schedule_Op<"scan", [Pure, AllTypesMatch<["input", "result"]>]> {
  let summary = "Carries a value along an axis";
  let description = [{
    The body takes an element and the running value, and yields the result's
    element and the next running value.
  }];
  let arguments = (ins Schedule_BoundTensor:$input, I64Attr:$axis,
                       BoolAttr:$reverse, TypedAttrInterface:$initial);
  let results = (outs Schedule_BoundTensor:$result);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$input attr-dict `:` type($input) $body";
}

def Schedule_YieldOp : Schedule_Op<"yield", [Pure, Terminator]> {
  let summary = "Ends the region of a scatter or a scan";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "$values attr-dict `:` type($values)";
}

def Schedule_ViewOp : Schedule_Op<"view", [Pure]> {
  let summary = "A run of consecutive elements, in any shape";
  let arguments = (ins Schedule_BoundTensor:$source, Schedule_ExtentAttr:$offset);
  let results = (outs Schedule_BoundTensor:$result);
  let assemblyFormat = [{
    $source `[` $offset `]` attr-dict `:` type($source) `to` type($result)
  }];
}

def Schedule_KernelCallOp
    : Schedule_Op<"kernel_call", [Pure, AttrSizedOperandSegments]> {
  let summary = "Calls a generated kernel";
  let description = [{
    The result starts as the destination, if there is one, and the kernel's
    offsets count from element `base` of it.
  }];
  let arguments = (ins FlatSymbolRefAttr:$kernel,
                       Variadic<Schedule_BoundTensor>:$inputs,
                       Optional<Schedule_BoundTensor>:$destination,
                       DefaultValuedAttr<Schedule_ExtentAttr, "0">:$base);
  let results = (outs Schedule_BoundTensor:$result);
  let assemblyFormat = [{
    $kernel `(` $inputs `)` (`into` $destination^ `:` type($destination))?
    attr-dict `:` functional-type($inputs, $result)
  }];
}

def Schedule_PrimitiveOp : Schedule_Op<"primitive", [Symbol]> {
  let summary = "An instance of a primitive, and which inputs it packs";
  let arguments = (ins SymbolNameAttr:$sym_name, PrimitiveAttr:$primitive,
                       TypeAttrOf<FunctionType>:$signature,
                       DenseBoolArrayAttr:$packed,
                       OptionalAttr<FlatSymbolRefAttr>:$epilogue,
                       OptionalAttr<TypeAttr>:$sums_type);
  let assemblyFormat = [{
    $sym_name `=` $primitive `packed` $packed attr-dict `:` $signature
  }];
}

def Schedule_BufferOp : Schedule_Op<"buffer", [Pure]> {
  let summary = "Planned memory: a byte offset into one of the program's spaces";
  let description = [{
    The space is "argument", "result" or "constant", with an index; "weight", with its value; "symbols", with their list; or "arena". There, in @prepare, the index tells
    apart the tensors that take turns at an offset. In a @run that lists slots
    it names the one that the offset counts from. An i1 takes a byte.
  }];
  let arguments = (ins StrAttr:$space, DefaultValuedAttr<I64Attr, "0">:$index,
                       Schedule_ExtentAttr:$offset,
                       OptionalAttr<TypedAttrInterface>:$weight);
  let results = (outs AnyMemRef:$result);
  let assemblyFormat = "$space `+` $offset attr-dict `:` type($result)";
}

class Schedule_StepOp<string mnemonic, string meaning> : Schedule_Op<mnemonic> {
  let summary = meaning;
  let arguments = (ins FlatSymbolRefAttr:$callee,
                       Variadic<AnyMemRef>:$buffers);
  let assemblyFormat = "$callee `(` $buffers `)` attr-dict `:` type($buffers)";
}

def Schedule_LaunchOp : Schedule_StepOp<"launch", "Runs a kernel's tasks">;
def Schedule_PackOp : Schedule_StepOp<"pack", "Gives a primitive its packed inputs">;
def Schedule_InvokeOp : Schedule_StepOp<"invoke", "Runs a primitive on its other operands"> {
  let description = "`feeds_next` is as in the runtime's Step.";
  let arguments = (ins FlatSymbolRefAttr:$callee,
                       Variadic<AnyMemRef>:$buffers,
                       UnitAttr:$feeds_next);
}

def Schedule_CopyOp : Schedule_Op<"copy", [SameTypeOperands]> {
  let summary = "Copies a buffer";
  let description = "`bytes` is given where the type does not say.";
  let arguments = (ins AnyMemRef:$source, AnyMemRef:$target,
                       OptionalAttr<Schedule_ExtentAttr>:$bytes);
  let assemblyFormat = "$source `to` $target attr-dict `:` type($source)";
}
