// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @if_with_results_needs_else(%p: tensor<i1>) {
  // expected-error @below {{passes () where ('tensor<i1>') are expected}}
  %0 = "mps.if"(%p) ({
    "mps.yield"(%p) : (tensor<i1>) -> ()
  }, {}) : (tensor<i1>) -> tensor<i1>
  return
}

// -----

func.func @while_needs_a_condition() {
  // expected-error @below {{needs a region that ends in mps.condition}}
  "mps.while"() ({
    "mps.yield"() : () -> ()
  }, {
    "mps.yield"() : () -> ()
  }) : () -> ()
  return
}

// -----

func.func @for_gives_an_index(%n: tensor<si32>) {
  // expected-error @below {{passes ('tensor<si32>') where () are expected}}
  "mps.for"(%n, %n, %n) ({
    "mps.yield"() : () -> ()
  }) : (tensor<si32>, tensor<si32>, tensor<si32>) -> ()
  return
}

// -----

func.func @dependency_yields_its_results(%x: tensor<2xf32>) {
  // expected-error @below {{passes ('tensor<2xf32>') where ('tensor<3xf32>') are expected}}
  %0 = "mps.control_dependency"() ({
    "mps.yield"(%x) : (tensor<2xf32>) -> ()
  }) : () -> tensor<3xf32>
  return
}

// -----

func.func @call_of_nothing() {
  // expected-error @below {{which this module does not define}}
  "mps.call"() <{callee = @absent}> : () -> ()
  return
}

// -----

func.func @stray_condition(%p: tensor<i1>) {
  // expected-error @below {{expects parent op 'mps.while'}}
  "mps.condition"(%p) : (tensor<i1>) -> ()
}

// -----

func.func @stray_yield() {
  // expected-error @below {{expects parent op to be one of}}
  "mps.yield"() : () -> ()
}
