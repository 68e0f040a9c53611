#!/usr/bin/env bash
# usage: with_python.sh PROGRAM. Runs exchange.py with the Python that scripts/test has set up.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/programs/checks.sh
. "$here/../programs/checks.sh"

"${PYTHON_FOR_TESTS:-python3}" "$here/exchange.py" "$1"
