# The compiled modules' tests and each job, with bounds checks and the address and undefined-behaviour sanitisers.
enter_copy
step "build"
ECRF_SANITISE=1 "$bin/python" setup.py --quiet build_ext --inplace 2>&1 | sed "/^performance hint/d"
read -ra sanitised <<<"env PYTHONPATH=$PWD $(ECRF_SANITISE=1 make --silent sanitiser-settings)"

step "a fault is caught"
# The array claims one item more than its memory holds, which no bounds check can know.
if "${sanitised[@]}" "$bin/python" 2>"$scratch/report" - <<'PYTHON'; then
import numpy as np
from ecrf import _core

_core.largest_gap(np.lib.stride_tricks.as_strided(np.zeros(1000, np.int64), [1001]), 0)
PYTHON
    echo "a read past the end of an array went unnoticed"
    exit 1
fi
grep "AddressSanitizer: heap-buffer-overflow" "$scratch/report"

step "tests"
"${sanitised[@]}" "$bin/python" -m pytest -q --compiled
step "portable kernels"
ECRF_KERNELS=portable "${sanitised[@]}" "$bin/python" -m pytest -q tests/test__core.py tests/crf/test_{_learning,likelihood,lbfgs}.py
step "each job"
"${sanitised[@]}" "$bin/python" tests/smoke.py
