# Uses the commands and flags that release 0.2.0 added, in a copy of this folder.
set -eux

mkdir -p cases/one
python - <<'END'
import numpy as np
np.savez("cases/one/inputs.npz", x=np.float32([[1, 0, -1], [2, 1, 0.5]]), gain=np.float32(2))
np.savez("cases/one/expected.npz", y=[[-8, -8], [15, 22]])
END
inputs=cases/one/inputs.npz

mps-run model.mlirbc --cases cases --any-size --min-psnr 100 --min-cosine 0.999 --top-k 1
mps-debug audit model.mlirbc --cases cases --max-error 0.01 --ignore matmul --junit audit.xml \
  --json >audit.json
mps-debug compare model.mlirbc model.mpsgraphpackage --inputs $inputs --html page.html \
  --json >compare.json
mps-debug capture model.mlirbc --inputs $inputs -o kit
status=0
mps-debug capture --check kit || status=$?
[[ $status == 2 ]]

mps-compile model.mlirbc -o open.so --soname open.so
mps-run open.so --cases cases --ulps 0

python - <<'END'
import json
audit, compare = json.load(open("audit.json")), json.load(open("compare.json"))
assert audit["status"] == "ok" and compare["worst"] is None
assert compare["layers"][0].keys() >= {"name", "cosine", "psnr_db", "added_error"}
END
echo ok
