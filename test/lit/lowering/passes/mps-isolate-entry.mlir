// RUN: mps-opt %s --mps-isolate-entry | FileCheck %s --check-prefix=MAIN --implicit-check-not=mps. --implicit-check-not=func.func
// RUN: mps-opt %s --mps-isolate-entry=function=other | FileCheck %s --check-prefix=OTHER --implicit-check-not=mps. --implicit-check-not=func.func
// RUN: not mps-opt %s --mps-isolate-entry=function=absent 2>&1 | FileCheck %s --check-prefix=ABSENT

// The entry is @main unless one is named. Its body stays as it is, with its
// open shapes, and the other function goes.
// MAIN: func.func @main(%arg0: tensor<?xf32>) -> tensor<?xf32>
// MAIN-NEXT: %[[Y:.*]] = "mps.square"(%arg0)
// MAIN-NEXT: return %[[Y]]

// OTHER: func.func @other(%arg0: tensor<4xf32>) -> tensor<4xf32>
// OTHER-NEXT: %[[Y:.*]] = "mps.negative"(%arg0)
// OTHER-NEXT: return %[[Y]]

// ABSENT: the model has no function 'absent'
"mps.module"() ({
  "mps.func"() <{sym_name = "other", function_type = (tensor<4xf32>) -> tensor<4xf32>}> ({
  ^bb0(%x: tensor<4xf32>):
    %y = "mps.negative"(%x) : (tensor<4xf32>) -> tensor<4xf32>
    "mps.return"(%y) : (tensor<4xf32>) -> ()
  }) : () -> ()
  "mps.func"() <{sym_name = "main", function_type = (tensor<?xf32>) -> tensor<?xf32>}> ({
  ^bb0(%x: tensor<?xf32>):
    %y = "mps.square"(%x) : (tensor<?xf32>) -> tensor<?xf32>
    "mps.return"(%y) : (tensor<?xf32>) -> ()
  }) : () -> ()
}) : () -> ()
