#!/bin/bash
# Runs this kit's jobs on a Mac, into results/. Then copy the kit back, and call
# `mps-debug capture --check` on it. This script has never been run on a Mac.
#
#   PYTHON         a Python with coremltools, for Core ML's runs (python3)
#   COMPUTE_UNITS  where Core ML may run a model (CPU_AND_GPU)
#   TIME_LIMIT     the seconds after which a step is ended (600)
set -u
cd "$(dirname "$0")" || exit 2
if [[ $(uname -s) != Darwin ]]; then
  echo "run.sh: this needs a Mac; copy the whole folder to one" >&2
  exit 2
fi
rm -rf results
mkdir results || exit 2
tools=$(mktemp -d) || exit 2
trap 'rm -rf "$tools"' EXIT

cat >results/machine.txt <<END
system: $(sw_vers -productName) $(sw_vers -productVersion)
build: $(sw_vers -buildVersion)
chip: $(sysctl -n machdep.cpu.brand_string)
model: $(sysctl -n hw.model)
date: $(date -u +%Y-%m-%dT%H:%M:%SZ)
END

# attempt STEM COMMAND... keeps the output and the exit status. Each step is a
# process of its own, since MPSGraph aborts on a graph that it dislikes.
attempt() {
  local stem=$1 status
  shift
  # macOS has no timeout(1).
  perl -e 'alarm shift; exec {$ARGV[0]} @ARGV; print "$ARGV[0]: $!\n"; exit 127' \
    "${TIME_LIMIT:-600}" "$@" >"$stem.log" 2>&1 </dev/null
  status=$?
  echo "$status" >"$stem.status"
  [[ $status == 0 ]] || echo "  failed; see $stem.log"
  return "$status"
}

run_package() {
  attempt "$stem" "$tools/run_package" "$1" "$job" "$stem.safetensors"
}

# convert_and_run FLAG MODEL [OPTIONS...]
convert_and_run() {
  attempt "$stem" xcrun mpsgraphtool convert "$1" "$PWD/$job/$2" \
    -path "$PWD/$out" -packageName "$run" "${@:3}" &&
    run_package "$stem.mpsgraphpackage"
}

predict() {
  attempt "$stem" "${PYTHON:-python3}" run_coreml.py "$job" "$stem.npz" "$@"
}

if grep -qxE 'ours|original|onnx|coreml' jobs/*/runs.txt; then
  echo "building run_package.m"
  attempt results/build xcrun clang -fobjc-arc run_package.m -o "$tools/run_package" \
    -framework Foundation -framework CoreGraphics -framework Metal \
    -framework MetalPerformanceShaders -framework MetalPerformanceShadersGraph
fi

for job in jobs/*; do
  out=results/${job#jobs/}
  mkdir "$out"
  while read -r run; do
    echo "${job#jobs/}: $run"
    stem=$out/$run
    case $run in
    ours | original) run_package "$job/$run.mpsgraphpackage" ;;
    onnx) convert_and_run -onnx onnx/model.onnx ;;
    coreml)
      convert_and_run -coremlpackage model.mlpackage -deploymentPlatform macOS \
        -minimumDeploymentTarget "$(sw_vers -productVersion | cut -d. -f1).0.0"
      ;;
    predict) predict "${COMPUTE_UNITS:-CPU_AND_GPU}" ;;
    predict-inner) predict "${COMPUTE_UNITS:-CPU_AND_GPU}" --expose ;;
    predict-cpu) predict CPU_ONLY ;;
    predict-gpu) predict CPU_AND_GPU ;;
    predict-ane) predict CPU_AND_NE ;;
    esac
  done <"$job/runs.txt"
done

count=$(find results -name '*.safetensors' -o -name '*.npz' -o -name '*.mpsgraphpackage' | wc -l)
echo "captured $((count)) files; copy this folder back, and run: mps-debug capture --check KIT"
((count > 0))
