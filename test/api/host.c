// A program with OpenMP settings, parallel regions and a floating-point mode of
// its own, around a model whose inputs and outputs are static and f32.
//
//   host SCENE MODEL FLAGS INPUTS RESULTS
//
// The files hold the tensors' bytes, one after another. Every run of a scene
// appends its results.

#define _GNU_SOURCE
#include <fenv.h>
#include <mps_cpu.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

#define CHECK(condition)                                                       \
  ((condition) ? (void)0 : (fprintf(stderr, "%s\n", #condition), exit(1)))

enum { MaxPorts = 16, FlushAndZeroSubnormals = 0x8040 };

static char **arguments;
static mps_model *model;

static void succeed(mps_status *status) {
  fputs(mps_status_message(status), stderr);
  CHECK(!status);
}

static void load(void) {
  mps_options options = MPS_OPTIONS_INIT;
  options.threads = 3;
  options.flags = atoi(arguments[3]);
  succeed(mps_model_load(arguments[2], &options, &model));
}

/// Full of NaNs, so that what a run leaves out shows.
static size_t allocate(const mps_port *port, mps_tensor *tensor) {
  size_t bytes = sizeof(float);
  for (int axis = 0; axis < port->rank; ++axis)
    bytes *= port->shape[axis];
  *tensor = (mps_tensor){.type = port->type,
                         .rank = port->rank,
                         .shape = port->shape,
                         .data = memset(malloc(bytes), 0xff, bytes)};
  return bytes;
}

static void run(void) {
  mps_tensor inputs[MaxPorts], outputs[MaxPorts];
  size_t inputCount = mps_model_input_count(model), bytes[MaxPorts];
  size_t outputCount = mps_model_output_count(model);
  FILE *given = fopen(arguments[4], "r");
  for (size_t i = 0; i < inputCount; ++i) {
    size_t size = allocate(mps_model_input(model, i), &inputs[i]);
    CHECK(fread(inputs[i].data, size, 1, given) == 1);
  }
  for (size_t i = 0; i < outputCount; ++i)
    bytes[i] = allocate(mps_model_output(model, i), &outputs[i]);
  succeed(mps_model_run(model, inputs, inputCount, outputs, outputCount));
#pragma omp critical
  {
    FILE *results = fopen(arguments[5], "a");
    for (size_t i = 0; i < outputCount; ++i)
      CHECK(fwrite(outputs[i].data, bytes[i], 1, results) == 1);
    fclose(results);
  }
}

static void runInRegion(void) {
#pragma omp parallel num_threads(2)
  run();
}

static void setOddFloatMode(void) {
  feclearexcept(FE_ALL_EXCEPT);
  fesetround(FE_UPWARD);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
  _mm_setcsr(_mm_getcsr() | FlushAndZeroSubnormals);
}

static void checkOddFloatMode(void) {
  CHECK(fegetround() == FE_UPWARD);
  CHECK(fegetexcept() & FE_INVALID);
  CHECK(!fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
  CHECK((_mm_getcsr() & FlushAndZeroSubnormals) == FlushAndZeroSubnormals);
}

int main(int count, char **words) {
  CHECK(count == 6);
  arguments = words;
  const char *scene = words[1];
  if (!strcmp(scene, "inside_later")) {
    load();
    run();
    runInRegion();
  } else if (!strcmp(scene, "inside_first")) {
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
#pragma omp single
    load();
    runInRegion();
    run();
  } else if (!strcmp(scene, "settings")) {
    load();
    run();
    omp_set_num_threads(5);
    omp_set_dynamic(1);
    run();
    omp_set_max_active_levels(0);
    run();
    CHECK(omp_get_max_threads() == 5 && omp_get_dynamic());
    CHECK(omp_get_max_active_levels() == 0);
  } else {
    CHECK(!strcmp(scene, "float_mode"));
#pragma omp parallel num_threads(3)
    setOddFloatMode();
    // LLVM's runtime gives the first thread its mode back after a region.
    setOddFloatMode();
    load();
    run();
    run();
#pragma omp parallel num_threads(3)
    checkOddFloatMode();
  }
  mps_model_free(model);
}
