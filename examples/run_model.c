/* Runs examples/mlp, as a source model or compiled, on the caller's buffers.
 *
 *   mps-compile mlp.mlir -o mlp.so
 *   cc run_model.c $(pkg-config --cflags --libs mps-cpu) -o run_model
 *   ./run_model mlp.so */

#include <mps_cpu.h>

#include <stdio.h>
#include <stdlib.h>

static void check(mps_status *status) {
  if (!status)
    return;
  mps_code code = mps_status_code(status);
  fprintf(stderr, "run_model: %s\n", mps_status_message(status));
  mps_status_free(status);
  exit(code);
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: run_model MODEL\n");
    return 2;
  }
  mps_options options = MPS_OPTIONS_INIT;
  options.threads = 1;
  mps_model *model = NULL;
  check(mps_model_load(argv[1], &options, &model));

  float x[2][4] = {{1, 2, 3, 4}, {-1, 0, 0.5F, 0}};
  float probabilities[2][3];
  const int64_t input_shape[] = {2, 4}, output_shape[] = {2, 3};
  mps_tensor input = {MPS_F32, 2, input_shape, x, NULL};
  mps_tensor output = {MPS_F32, 2, output_shape, probabilities, NULL};
  check(mps_model_run(model, &input, 1, &output, 1));

  printf("%s:\n", mps_model_output(model, 0)->name);
  for (int row = 0; row < 2; ++row)
    printf("%.6f %.6f %.6f\n", probabilities[row][0], probabilities[row][1],
           probabilities[row][2]);
  mps_model_free(model);
  return 0;
}
