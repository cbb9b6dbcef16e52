// RUN: mps-opt %s --mps-lower-control-flow | FileCheck %s

!t = tensor<2xf32>
!i = tensor<si32>

// A value that is declared otherwise at the join is checked on its way there.
// CHECK-LABEL: func.func @branch(
// CHECK-SAME:    %[[P:.*]]: tensor<i1>, %[[A:.*]]: tensor<2xf32>, %[[B:.*]]: tensor<?xf32>)
// CHECK-NEXT:    sched.branch %[[P]], ^[[THEN:bb[0-9]+]], ^[[ELSE:bb[0-9]+]] {sched.origin = "mps.if"}
// CHECK-NEXT:  ^[[THEN]]:
// CHECK-NEXT:    cf.br ^[[JOIN:bb[0-9]+]](%[[A]] :
// CHECK-NEXT:  ^[[ELSE]]:
// CHECK-NEXT:    %[[FIT:.*]] = sched.fit %[[B]] {{.*}} to tensor<2xf32>
// CHECK-NEXT:    cf.br ^[[JOIN]](%[[FIT]] :
// CHECK-NEXT:  ^[[JOIN]](%[[R:.*]]: tensor<2xf32>):
// CHECK-NEXT:    return %[[R]]
func.func @branch(%p: tensor<i1>, %a: !t, %b: tensor<?xf32>) -> !t {
  %r = "mps.if"(%p) ({
    "mps.yield"(%a) : (!t) -> ()
  }, {
    "mps.yield"(%b) : (tensor<?xf32>) -> ()
  }) : (tensor<i1>) -> !t
  return %r : !t
}

// CHECK-LABEL: func.func @count(
// CHECK-SAME:    %[[LOWER:.*]]: tensor<si32>, %[[UPPER:.*]]: tensor<si32>, %[[STEP:.*]]: tensor<si32>, %[[X:.*]]: tensor<2xf32>)
// CHECK-NEXT:    cf.br ^[[TEST:bb[0-9]+]](%[[LOWER]], %[[X]] :
// CHECK-NEXT:  ^[[TEST]](%[[I:.*]]: tensor<si32>, %[[CARRIED:.*]]: tensor<2xf32>):
// CHECK-NEXT:    sched.branch_below %[[I]], %[[UPPER]] step %[[STEP]], ^{{.*}}, ^[[EXIT:bb[0-9]+]]
// CHECK:         %[[NEXT:.*]] = call @segment
// CHECK-NEXT:    %[[J:.*]] = sched.advance %[[I]], %[[UPPER]] step %[[STEP]]
// CHECK-NEXT:    cf.br ^[[TEST]](%[[J]], %[[NEXT]] :
// CHECK-NEXT:  ^[[EXIT]]:
// CHECK-NEXT:    cf.br ^{{.*}}(%[[CARRIED]] :
func.func @count(%lower: !i, %upper: !i, %step: !i, %x: !t) -> !t {
  %r = "mps.for"(%lower, %upper, %step, %x) ({
  ^bb0(%index: !i, %carried: !t):
    %next = func.call @segment(%carried) : (!t) -> !t
    "mps.yield"(%next) : (!t) -> ()
  }) : (!i, !i, !i, !t) -> !t
  return %r : !t
}

// CHECK-LABEL: func.func @repeat(
// CHECK-NEXT:    cf.br ^[[TEST:bb[0-9]+]](
// CHECK-NEXT:  ^[[TEST]](%[[P:.*]]: tensor<si32>):
// CHECK-NEXT:    sched.branch %[[P]], {{.*}} {sched.origin = "mps.while"}
// CHECK:         %[[AGAIN:.*]] = call @repeat({{.*}} {sched.origin = "mps.call"}
// CHECK-NEXT:    cf.br ^[[TEST]](%[[AGAIN]] :
func.func @repeat(%n: !i) -> !i {
  %r = "mps.while"(%n) ({
  ^bb0(%left: !i):
    "mps.condition"(%left, %left) : (!i, !i) -> ()
  }, {
  ^bb0(%left: !i):
    %again = "mps.call"(%left) <{callee = @repeat}> : (!i) -> !i
    "mps.yield"(%again) : (!i) -> ()
  }) : (!i) -> !i
  return %r : !i
}

// CHECK-LABEL: func.func @variables(
// CHECK-SAME:    %[[A:.*]]: tensor<2xf32>, %[[B:.*]]: tensor<2xf32>)
// CHECK-NEXT:    %[[KEPT:.*]] = sched.persist %[[B]]
// CHECK-NEXT:    return %[[A]], %[[KEPT]]
func.func @variables(%a: !t, %b: !t) -> (!t, !t) {
  %local = "mps.variable_from_tensor"(%a) : (!t) -> !t
  %kept = "mps.variable_from_tensor"(%b) {mps.persistent} : (!t) -> !t
  return %local, %kept : !t, !t
}

// A segment is left as it is.
// CHECK-LABEL: func.func @segment(
// CHECK-NEXT:    "mps.variable_from_tensor"
func.func @segment(%x: !t) -> !t attributes {sched.segment} {
  %state = "mps.variable_from_tensor"(%x) : (!t) -> !t
  %y = "mps.read_variable"(%state) : (!t) -> !t
  return %y : !t
}
