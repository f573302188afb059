#!/usr/bin/env bash
# Builds a wheel, installs it in a new environment, and runs the README's Python example outside the checkout.
#
#     install_test.sh PYTHON [CMAKE_FLAG...]

set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$1" -m venv "$work/venv"
shift
cd "$work"

CMAKE_ARGS="$*" venv/bin/pip wheel --quiet --no-deps "$checkout"
venv/bin/pip install --quiet voxstage-*.whl
sed -n '/^```python$/,/^```$/{/^```/!p}' "$checkout/README.md" >example.py
venv/bin/python example.py | tee said
grep -q '^\[1\.5 inf\] \[7 0\] \[2\. 0\.\]$' said
test -f venv/lib/python*/site-packages/voxstage/py.typed
