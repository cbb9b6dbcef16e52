/* Uses what release 0.2.0 added to the C API. It takes a form of model.mlir, or
 * with LINKED is linked to the compiled one. */

#ifdef LINKED
#include "model.h"
#else
#include <mps_cpu.h>
#endif

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                       \
  if (!(condition))                                                            \
  exit(fprintf(stderr, "line %d: %s\n", __LINE__, #condition) ? 1 : 2)

int main(int argc, char **argv) {
  CHECK(argc == 2);
  CHECK(strcmp(mps_type_name(MPS_F64), "f64") == 0);
  CHECK(mps_type_size(MPS_F64) == 8 && MPS_CANCELLED == 130);

  mps_model *model = NULL;
  mps_options options = MPS_OPTIONS_INIT;
  options.flags = strstr(argv[1], "model.so") ? 0 : MPS_ANY_SIZE;
#ifdef LINKED
  CHECK(!model_open(&options, &model));
#else
  CHECK(!mps_model_load(argv[1], &options, &model));
#endif
  CHECK(mps_model_features(model) != NULL);
  CHECK(mps_model_input(model, 0)->shape[0] == MPS_DYNAMIC);
  CHECK(!mps_model_input_default(model, 0));

  float x[] = {1, 0, -1, 2, 1, 0.5F}, gain = 2;
  const float want[] = {-8, -8, 15, 22};
  const mps_tensor given = {MPS_F32, 0, NULL, &gain, NULL};
  const mps_tensor *usual = mps_model_input_default(model, 1);
  /* A package has no place for a default. */
  CHECK(usual || strstr(argv[1], "package"));
  for (int64_t rows = 1; rows <= 2; ++rows) {
    const int64_t shape[] = {rows, 3};
    const mps_tensor inputs[] = {{MPS_F32, 2, shape, x, NULL},
                                 usual ? *usual : given};
    mps_tensor y = {0};
    int cancel = 0;
    CHECK(!mps_model_run_cancellable(model, inputs, 2, &y, 1, &cancel));
    CHECK(y.shape[0] == rows && !memcmp(y.data, want, rows * 8));
    mps_tensor_free(&y);
  }
  mps_model_free(model);
  puts("ok");
  return 0;
}
