/* Written by mps-compile. The model is declared at the end. */

/* The C API of mps-cpu, for compiled models and source models alike.
 *
 * Later releases only add functions, enumerators, and fields at the end of
 * mps_options. No exception leaves a function. Any thread may call any of them,
 * and only mps_model_free needs a model to be otherwise unused. */

#ifndef MPS_CPU_H
#define MPS_CPU_H

#include <stddef.h>
#include <stdint.h>

/* NOLINTBEGIN: this is C. */
#ifdef __cplusplus
extern "C" {
#endif

/* What a call that can fail returns: NULL, or an error to be freed. */
typedef struct mps_status mps_status;

/* The values are the tools' exit statuses. */
typedef enum mps_code {
  MPS_OK = 0,
  /* Bad usage or a bad file. */
  MPS_INVALID = 2,
  /* Valid, but not implemented, or beyond this machine. */
  MPS_UNSUPPORTED = 3,
  /* The caller stopped a run. */
  MPS_CANCELLED = 130
} mps_code;

/* These three accept NULL. The message lives as long as the status. */
mps_code mps_status_code(const mps_status *status);
const char *mps_status_message(const mps_status *status);
void mps_status_free(mps_status *status);

/* An element of fewer than 8 bits takes the low bits of a byte, whose others
 * are 0. A complex one is its real part, then its imaginary part. */
typedef enum mps_type {
  MPS_BOOL = 1,
  MPS_SI8 = 2,
  MPS_SI16 = 3,
  MPS_SI32 = 4,
  MPS_SI64 = 5,
  MPS_UI8 = 6,
  MPS_UI16 = 7,
  MPS_UI32 = 8,
  MPS_UI64 = 9,
  MPS_F16 = 10,
  MPS_BF16 = 11,
  MPS_F32 = 12,
  MPS_COMPLEX_F16 = 13,
  MPS_COMPLEX_BF16 = 14,
  MPS_COMPLEX_F32 = 15,
  MPS_SI2 = 16,
  MPS_UI2 = 17,
  MPS_SI4 = 18,
  MPS_UI4 = 19,
  MPS_F8E4M3FN = 20,
  MPS_F8E5M2 = 21,
  MPS_F64 = 22
} mps_type;

/* The bytes of an element, and a name such as "f32". 0 and "" if unknown. */
size_t mps_type_size(int32_t type);
const char *mps_type_name(int32_t type);

/* Dense row-major elements, aligned for their type. */
typedef struct mps_tensor {
  /* An mps_type. */
  int32_t type;
  int32_t rank;
  const int64_t *shape;
  void *data;
  /* NULL, unless mps_model_run has allocated `shape` and `data`. */
  struct mps_storage *storage;
} mps_tensor;

/* Frees what mps_model_run has allocated, if anything, and then zeroes the
 * tensor. It may outlive its model. */
void mps_tensor_free(mps_tensor *tensor);

/* An extent or a rank that is known only in a run. */
#define MPS_DYNAMIC (-1)

/* An input or an output. It lives as long as its model. */
typedef struct mps_port {
  const char *name;
  /* An mps_type. */
  int32_t type;
  int32_t rank;
  const int64_t *shape;
  /* Nonzero for an input that a run updates in place. */
  int32_t is_state;
} mps_port;

/* Start from MPS_OPTIONS_INIT. Zero and NULL are the defaults. */
typedef struct mps_options {
  size_t size;
  /* For a compiled model: its weights file, if that is not beside it. */
  const char *weights_path;
  /* For a source model: as mps-run's --function and --cpu. */
  const char *function;
  const char *cpu;
  /* The threads of one run. The default is OMP_NUM_THREADS, or one per CPU. */
  int32_t threads;
  /* A sum of mps_flag. */
  uint32_t flags;
} mps_options;

#define MPS_OPTIONS_INIT {sizeof(mps_options), NULL, NULL, NULL, 0, 0}

/* As mps-run's options. A compiled model refuses those it cannot honour. */
typedef enum mps_flag {
  MPS_DETERMINISTIC = 1,
  MPS_WIDE_PRECISION = 2,
  MPS_REFERENCE_ENGINE = 4,
  MPS_STRICT = 8,
  MPS_NO_CACHE = 16,
  MPS_ANY_SIZE = 32
} mps_flag;

typedef struct mps_model mps_model;

/* Loads a library that mps-compile wrote or, where libmps_compiler is
 * installed, any model that mps-run takes. `options` may be NULL. This alone
 * needs libmps_runtime: a compiled model holds the other functions. */
mps_status *mps_model_load(const char *path, const mps_options *options,
                           mps_model **model);
/* Accepts NULL. */
void mps_model_free(mps_model *model);

/* What loading had to say, a line each. It lives as long as the model. */
const char *mps_model_warnings(const mps_model *model);

/* What a source model says of its ports beyond their types, as JSON: images,
 * labels, allowed shapes and other names. "" for a compiled model. It lives as
 * long as the model. */
const char *mps_model_features(const mps_model *model);

size_t mps_model_input_count(const mps_model *model);
size_t mps_model_output_count(const mps_model *model);
/* NULL if there is no such port. */
const mps_port *mps_model_input(const mps_model *model, size_t index);
const mps_port *mps_model_output(const mps_model *model, size_t index);

/* What to give for an optional input that is left out, or NULL if the input is
 * required. It lives as long as the model, and must not be written to. */
const mps_tensor *mps_model_input_default(const mps_model *model, size_t index);

/* Runs the model on the caller's memory. Of the inputs, only state is written
 * to. An output whose `data` is NULL is allocated and described, and must be
 * given to mps_tensor_free. Nothing that is written to may overlap another
 * tensor. */
mps_status *mps_model_run(mps_model *model, const mps_tensor *inputs,
                          size_t input_count, mps_tensor *outputs,
                          size_t output_count);

/* Like mps_model_run, but stops with MPS_CANCELLED soon after another thread or
 * a signal handler has made `*cancel` nonzero. Outputs, state and variables may
 * then be half written, and the model stays usable. A model that release 0.1.0
 * compiled runs to its end. */
mps_status *mps_model_run_cancellable(mps_model *model,
                                      const mps_tensor *inputs,
                                      size_t input_count, mps_tensor *outputs,
                                      size_t output_count,
                                      const volatile int *cancel);

/* Gives the model's own variables (mps.variable) their first values again. */
mps_status *mps_model_reset(mps_model *model);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif /* MPS_CPU_H */

/* Opens the model, which is compiled for x86-64. `options` may be NULL.
 * Its weights are in model.so.weights, beside the program or library that holds it.
 *   input 0: x, ?x3xf32
 *   input 1: gain, f32
 *   output 0: y, ?x2xf32
 */
#ifdef __cplusplus
extern "C"
#endif
mps_status *model_open(const mps_options *options, mps_model **model);
