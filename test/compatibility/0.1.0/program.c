/* Uses all of the C API of release 0.1.0. It takes a form of model.mlir, or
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

static void expect(mps_code code, mps_status *status) {
  if (mps_status_code(status) != code)
    fprintf(stderr, "%s\n", mps_status_message(status));
  CHECK(mps_status_code(status) == code);
  CHECK((*mps_status_message(status) == 0) == (code == MPS_OK));
  mps_status_free(status);
}

static mps_status *open_model(const char *path, const mps_options *options,
                              mps_model **model) {
#ifdef LINKED
  (void)path;
  return model_open(options, model);
#else
  return mps_model_load(path, options, model);
#endif
}

static void check_types(void) {
  const struct {
    mps_type type;
    const char *name;
    size_t size;
  } types[] = {
      {MPS_BOOL, "i1", 1}, {MPS_SI8, "si8", 1}, {MPS_SI16, "si16", 2},
      {MPS_SI32, "si32", 4}, {MPS_SI64, "si64", 8}, {MPS_UI8, "ui8", 1},
      {MPS_UI16, "ui16", 2}, {MPS_UI32, "ui32", 4}, {MPS_UI64, "ui64", 8},
      {MPS_F16, "f16", 2}, {MPS_BF16, "bf16", 2}, {MPS_F32, "f32", 4},
      {MPS_COMPLEX_F16, "complex<f16>", 4},
      {MPS_COMPLEX_BF16, "complex<bf16>", 4},
      {MPS_COMPLEX_F32, "complex<f32>", 8}, {MPS_SI2, "si2", 1},
      {MPS_UI2, "ui2", 1}, {MPS_SI4, "si4", 1}, {MPS_UI4, "ui4", 1},
      {MPS_F8E4M3FN, "f8E4M3FN", 1}, {MPS_F8E5M2, "f8E5M2", 1}};
  for (size_t i = 0; i < sizeof(types) / sizeof(*types); ++i) {
    CHECK(strcmp(mps_type_name(types[i].type), types[i].name) == 0);
    CHECK(mps_type_size(types[i].type) == types[i].size);
  }
}

static void check_model(mps_model *model, int64_t rows) {
  CHECK(*mps_model_warnings(model) == 0);
  CHECK(mps_model_input_count(model) == 3 && !mps_model_input(model, 3));
  CHECK(mps_model_output_count(model) == 2 && !mps_model_output(model, 2));
  const mps_port *port = mps_model_input(model, 0);
  CHECK(strcmp(port->name, "x") == 0 && port->type == MPS_F32);
  CHECK(port->rank == 2 && port->shape[0] == rows && port->shape[1] == 3);
  CHECK(!port->is_state && mps_model_input(model, 2)->is_state);
  CHECK(strcmp(mps_model_output(model, 1)->name, "calls") == 0);

  float x[] = {1, 0, -1, 2, 1, 0.5F};
  /* 1 and 2 as f16. */
  uint16_t step[] = {0x3c00, 0x4000}, total[] = {0, 0};
  int32_t calls = 0;
  const int64_t x_shape[] = {2, 3}, pair[] = {2};
  const mps_tensor inputs[] = {
      {MPS_F32, 2, x_shape, x, NULL},
      {.type = MPS_F16, .rank = 1, .shape = pair, .data = step},
      {MPS_F16, 1, pair, total, NULL}};
  mps_tensor outputs[] = {{0}, {MPS_SI32, 0, NULL, &calls, NULL}};
  for (int run = 0; run < 2; ++run) {
    expect(MPS_OK, mps_model_run(model, inputs, 3, outputs, 2));
    const float want[] = {-4, -4, 7.5F, 11};
    CHECK(outputs[0].type == MPS_F32 && outputs[0].rank == 2);
    CHECK(outputs[0].shape[0] == 2 && outputs[0].shape[1] == 2);
    CHECK(outputs[0].storage && !memcmp(outputs[0].data, want, sizeof(want)));
    mps_tensor_free(&outputs[0]);
  }
  CHECK(calls == 12 && total[0] == 0x4000 && total[1] == 0x4400);
  expect(MPS_INVALID, mps_model_run(model, inputs, 2, outputs, 2));
  expect(MPS_OK, mps_model_reset(model));
  expect(MPS_OK, mps_model_run(model, inputs, 3, outputs, 2));
  CHECK(calls == 11);
  mps_model_free(model);
  mps_tensor_free(&outputs[0]);
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  const char *path = argv[1];
  int is_compiled = strstr(path, "model.so") != NULL;
  int64_t rows = is_compiled ? 2 : MPS_DYNAMIC;
  check_types();

  mps_model *model = NULL;
  expect(MPS_OK, open_model(path, NULL, &model));
  check_model(model, rows);

  mps_options options = MPS_OPTIONS_INIT;
  options.threads = 2;
  options.flags = MPS_DETERMINISTIC | MPS_STRICT | MPS_NO_CACHE;
  options.weights_path = is_compiled ? "model.so.weights" : NULL;
  options.function = is_compiled ? NULL : "main";
  options.cpu = is_compiled ? NULL : "native";
  expect(MPS_OK, open_model(path, &options, &model));
  check_model(model, rows);

  options.cpu = NULL;
  options.flags = MPS_REFERENCE_ENGINE | MPS_WIDE_PRECISION;
  expect(is_compiled ? MPS_INVALID : MPS_OK, open_model(path, &options, &model));
  CHECK(is_compiled || mps_model_input(model, 2)->type == MPS_F32);
  mps_model_free(model);
  CHECK(MPS_INVALID == 2 && MPS_UNSUPPORTED == 3);
  puts("ok");
  return 0;
}
