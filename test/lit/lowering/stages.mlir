// Each stage reads what the one before it printed.
// RUN: mps-opt %s --mps-graph-pipeline | mps-opt --mps-conversion-pipeline \
// RUN:   | mps-opt --mps-schedule-pipeline | mps-opt --mps-kernel-pipeline \
// RUN:   | mps-opt --mps-llvm-pipeline | FileCheck %s --implicit-check-not=llvm.call --implicit-check-not=alloca

// A stage refuses what should have gone before.
// RUN: not mps-opt %s --mps-verify-stage=allowed=func 2>&1 | FileCheck %s --check-prefix=CONTRACT

// CHECK: llvm.func @kernel_0(%{{.*}}: !llvm.ptr, %{{.*}}: i64, %{{.*}}: i64)
// CHECK: llvm.fadd {{.*}} : vector<16xf32>
// CONTRACT: 'mps.add' op may not leave this stage
func.func @main(%a: tensor<1000x1000xbf16>, %b: tensor<1000xbf16>) -> tensor<1000x1000xbf16> {
  %c = "mps.add"(%a, %b) : (tensor<1000x1000xbf16>, tensor<1000xbf16>) -> tensor<1000x1000xbf16>
  return %c : tensor<1000x1000xbf16>
}
