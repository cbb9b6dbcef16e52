#ifndef MPS_KERNELS_SIMD_TABLE_H
#define MPS_KERNELS_SIMD_TABLE_H

#include "kernels/Simd/Codes.h"
#include "kernels/Simd/Copy.h"
#include "kernels/Simd/SoftmaxLoops.h"
#include "kernels/Simd/Taps.h"
#include "kernels/Simd/Tile.h"
#include "kernels/Simd/WinogradTransforms.h"

namespace mps::simd {

template <typename Target>
consteval Routines makeRoutines(const char *name) {
  return {name,
          Target::lanes,
          Target::lanes * Target::panelVectors,
          getMaxTileRows<Target>,
          getTileFunction<Target>,
          multiplyRow<Target>,
          sweepRows<Target>,
          getCodeFunction<Target>,
          copyMatrix<Target>,
          stream<Target>,
          widen<Target>,
          sumTaps<Target>,
          transformInput<Target>,
          transformOutput<Target>,
          softmax<Target>};
}

} // namespace mps::simd

#endif // MPS_KERNELS_SIMD_TABLE_H
