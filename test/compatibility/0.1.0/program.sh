# Uses the commands and flags of release 0.1.0, in a copy of this folder.
set -eux

exits() {
  local wanted=$1 status=0
  shift
  "$@" || status=$?
  [[ $status == "$wanted" ]]
}

mkdir -p cases/one
python - <<'END'
import numpy as np
np.savez("in.npz", x=[[1, 0, -1], [2, 1, 0.5]], step=[1, 2], total=[10, 20])
np.savez("want.npz", y=[[-4, -4], [7.5, 11]], calls=11, total=[11, 22])
END
cp in.npz cases/one/inputs.npz
cp want.npz cases/one/expected.npz

mps-run model.mlirbc --inputs in.npz --expect want.npz --atol y=0 --rtol 0 --ulps 0 \
  --output out.safetensors --junit out.xml --deterministic --strict --threads 2 --no-cache \
  --cpu native --function main --timeout 3600 --benchmark 2 --profile --trace trace.json \
  --json >report.json
mps-run model.mpsgraphpackage --cases cases --engine reference --precision wide
mps-run model.mlir --shape x=4x3 --seed 1 --engine jit --precision declared
mps-run model.mlir --inspect --json >model.json
exits 1 mps-run model.mlir --input x=2x3xf32=0 --input 2xf16=1,2 --input 2xf16=0 --expect want.npz
exits 2 mps-run absent.mlir

mps-convert model.mlirbc -o new.mpsgraphpackage --min-os macos26 --strict --json
mps-debug diff model.mlirbc new.mpsgraphpackage
mps-debug trace model.mlirbc --inputs in.npz -o values.npz
mps-debug blame model.mlirbc --inputs in.npz --against values.npz
mps-debug audit model.mlirbc --inputs in.npz --html audit.html
mps-debug expose model.mlirbc --ops matmul -o exposed.mlirbc
mps-debug extract model.mlirbc --inputs in.npz --ops matmul -o op.mlirbc
mps-run op.mlirbc --inputs op.inputs.npz --expect op.expected.npz

mps-compile model.mlirbc -o new.o --shape x=2x3 --name renamed --function main --strict --json
grep -q renamed_open new.h
mps-compile model.mlirbc -o new --executable --shape x=2x3 --target "$(uname -m)-linux-gnu" \
  --cpu native --deterministic
./new --inputs in.npz --output out.npz --threads 2 --weights new.weights
mps-run model.mlirbc --inputs in.npz --expect out.npz

python - <<'END'
import json
report, model = json.load(open("report.json")), json.load(open("model.json"))["model"]
y = report["outputs"][0]
assert (report["status"], y["name"], y["dtype"], y["shape"]) == ("ok", "y", "f32", [2, 2])
assert y["preview"] == [-4, -4, 7.5, 11] and y["comparison"]["passed"]
assert report["timing"].keys() >= {"load_ms", "compile_ms", "prepare_ms", "runs", "run_ms"}
assert report["timing"]["run_ms"].keys() >= {"min", "median", "p90"}
assert model["loads"] and model["ops"]["mps.matmul"] == 1
END
echo ok
