#!/usr/bin/env bash
# usage: headers.sh INCLUDE_DIR COMPILER [OPTION...]. Each public header compiles alone.
set -euo pipefail
cd "$1"
printf '%s\n' asterism/*.hpp | xargs -P "$(nproc)" -I{} "${@:2}" -Wall -Wextra -Werror -fsyntax-only -include {} -x c++ /dev/null
