// RUN: mps-opt %s --split-input-file --mps-outline-segments | FileCheck %s

// Only the branch stays. Each segment gets its own copy of the constant, and a
// value that is only handed on passes through none.
// CHECK-LABEL: func.func @main(
// CHECK-SAME:    %[[P:.*]]: tensor<i1>, %[[X:.*]]: tensor<2xf32>)
// CHECK-NEXT:    %[[CHOSEN:.*]] = "mps.if"(%[[P]])
// CHECK-NEXT:      %[[SUM:.*]] = func.call @[[THEN:.*]](%[[X]])
// CHECK-NEXT:      "mps.yield"(%[[SUM]])
// CHECK-NEXT:    }, {
// CHECK-NEXT:      "mps.yield"(%[[X]])
// CHECK-NEXT:    })
// CHECK-NEXT:    %[[RESULT:.*]] = call @[[TAIL:.*]](%[[CHOSEN]])
// CHECK-NEXT:    return %[[RESULT]]
// CHECK:       func.func @[[THEN]]({{.*}} attributes {sched.segment}
// CHECK-NEXT:    "mps.constant"
// CHECK-NEXT:    "mps.add"
// CHECK:       func.func @[[TAIL]]({{.*}} attributes {sched.segment}
// CHECK-NEXT:    "mps.constant"
// CHECK-NEXT:    "mps.multiply"
!t = tensor<2xf32>
func.func @main(%p: tensor<i1>, %x: !t) -> !t {
  %c = "mps.constant"() <{value = dense<[1.0, 2.0]> : !t}> : () -> !t
  %chosen = "mps.if"(%p) ({
    %sum = "mps.add"(%x, %c) : (!t, !t) -> !t
    "mps.yield"(%sum) : (!t) -> ()
  }, {
    "mps.yield"(%x) : (!t) -> ()
  }) : (tensor<i1>) -> !t
  %result = "mps.multiply"(%chosen, %c) : (!t, !t) -> !t
  return %result : !t
}

// -----

// The count is computed first, and the second segment is compiled for it.
// CHECK-LABEL: func.func @data_decides_a_shape(
// CHECK-SAME:    %[[X:.*]]: tensor<4xf32>)
// CHECK-NEXT:    %[[COUNT:.*]] = call @{{.*}}(%[[X]])
// CHECK-NEXT:    call @{{.*}}(%[[X]], %[[COUNT]])
// CHECK:       "mps.reduction_sum"
// CHECK:       func.func
// CHECK-NEXT:    "mps.non_zero"
func.func @data_decides_a_shape(%x: tensor<4xf32>) -> tensor<?x1xsi32> {
  %y = "mps.non_zero"(%x) : (tensor<4xf32>) -> tensor<?x1xsi32>
  return %y : tensor<?x1xsi32>
}

// -----

// CHECK-LABEL: func.func @growing_vector(
// CHECK:         ^bb0(%{{.*}}: tensor<si32>, %[[ALL:.*]]: tensor<?xf32>):
// CHECK-NEXT:      %[[PIECE:.*]] = func.call
// CHECK-NEXT:      %[[LONGER:.*]] = sched.append %[[ALL]], %[[PIECE]]
// CHECK-NEXT:      "mps.yield"(%[[LONGER]])
// CHECK-NOT:   "mps.concat"
!v = tensor<?xf32>
!i = tensor<si32>
func.func @growing_vector(%lower: !i, %upper: !i, %step: !i, %x: !v) -> !v {
  %axis = "mps.constant"() <{value = dense<0> : !i}> : () -> !i
  %r = "mps.for"(%lower, %upper, %step, %x) ({
  ^bb0(%index: !i, %all: !v):
    %longer = "mps.concat"(%all, %x, %axis) : (!v, !v, !i) -> !v
    "mps.yield"(%longer) : (!v) -> ()
  }) : (!i, !i, !i, !v) -> !v
  return %r : !v
}

// -----

// CHECK-LABEL: func.func @one_mask_twice(
// CHECK-NEXT:    call
// CHECK-NEXT:    call
// CHECK-NEXT:    return
func.func @one_mask_twice(%x: tensor<4xi1>) -> (tensor<?x1xsi32>, tensor<?x1xsi32>) {
  %y = "mps.non_zero"(%x) : (tensor<4xi1>) -> tensor<?x1xsi32>
  %z = "mps.non_zero"(%x) : (tensor<4xi1>) -> tensor<?x1xsi32>
  return %y, %z : tensor<?x1xsi32>, tensor<?x1xsi32>
}
