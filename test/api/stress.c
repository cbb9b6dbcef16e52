/* stress MODE FLAGS MODEL: uses the C API hard, on a model whose one input is
 * f32 and static. FLAGS are mps_options' own.
 *
 *   threads  four threads run the model at once, and must match a lone run
 *   memory   prints the bytes that 10,000 runs and 200 loads add */

#include <mps_cpu.h>

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { threadCount = 4 };

static mps_options options = MPS_OPTIONS_INIT;
static const char *path;

static void check(mps_status *status) {
  if (status) {
    fprintf(stderr, "%s\n", mps_status_message(status));
    exit(1);
  }
}

static mps_model *load(void) {
  mps_model *model = NULL;
  check(mps_model_load(path, &options, &model));
  return model;
}

static size_t countElements(const int64_t *shape, int32_t rank) {
  size_t count = 1;
  while (rank > 0)
    count *= shape[--rank];
  return count;
}

/* Gives a hash of the result. */
static uint64_t runOnce(mps_model *model, int seed) {
  const mps_port *port = mps_model_input(model, 0);
  size_t count = countElements(port->shape, port->rank);
  float *x = malloc(count * sizeof(float));
  for (size_t i = 0; i < count; ++i)
    x[i] = (float)((i + 1) * (seed + 3) % 17) / 16;
  mps_tensor input = {MPS_F32, port->rank, port->shape, x, NULL}, output = {0};
  check(mps_model_run(model, &input, 1, &output, 1));

  uint64_t hash = 0;
  count = countElements(output.shape, output.rank) * mps_type_size(output.type);
  for (size_t i = 0; i < count; ++i)
    hash = hash * 31 + ((unsigned char *)output.data)[i];
  mps_tensor_free(&output);
  free(x);
  return hash;
}

struct Job {
  mps_model *model;
  int seed, faultCount;
  uint64_t wanted;
};

static void *work(void *argument) {
  struct Job *job = argument;
  for (int i = 0; i < 100; ++i)
    job->faultCount += runOnce(job->model, job->seed) != job->wanted;
  return NULL;
}

static int runThreads(void) {
  /* The shared model is fresh, so the threads also race to its first run. */
  mps_model *lone = load(), *shared = load();
  struct Job jobs[threadCount];
  pthread_t threads[threadCount];
  for (int i = 0; i < threadCount; ++i)
    jobs[i] = (struct Job){shared, i, 0, runOnce(lone, i)};
  for (int i = 0; i < threadCount; ++i)
    pthread_create(&threads[i], NULL, work, &jobs[i]);
  int faultCount = jobs[0].wanted == jobs[1].wanted;
  for (int i = 0; i < threadCount; ++i) {
    pthread_join(threads[i], NULL);
    faultCount += jobs[i].faultCount;
  }
  mps_model_free(lone);
  mps_model_free(shared);
  return faultCount != 0;
}

struct Usage {
  long heapBytes, mappedBytes;
};

static struct Usage measure(void) {
  struct mallinfo2 heap = mallinfo2();
  long pages = 0;
  FILE *file = fopen("/proc/self/statm", "r");
  if (!file || fscanf(file, "%ld", &pages) != 1)
    exit(1);
  fclose(file);
  /* Code and files are mapped outside the heap. */
  return (struct Usage){heap.uordblks + heap.hblkhd,
                        pages * 4096 - heap.arena - heap.hblkhd};
}

static void printGrowth(struct Usage before) {
  struct Usage after = measure();
  printf("%ld %ld\n", after.heapBytes - before.heapBytes,
         after.mappedBytes - before.mappedBytes);
}

static void cycle(int loadCount) {
  for (int i = 0; i < loadCount; ++i) {
    mps_model *model = load();
    runOnce(model, i);
    mps_model_free(model);
  }
}

static int measureMemory(void) {
  mps_model *model = load();
  cycle(20);
  runOnce(model, 0);
  struct Usage before = measure();
  for (int i = 0; i < 10000; ++i)
    runOnce(model, i);
  printGrowth(before);
  before = measure();
  cycle(200);
  printGrowth(before);
  mps_model_free(model);
  return 0;
}

int main(int argc, char **argv) {
  if (argc != 4)
    return 2;
  options.flags = atoi(argv[2]);
  path = argv[3];
  return strcmp(argv[1], "threads") == 0 ? runThreads() : measureMemory();
}
