#!/usr/bin/env bash
# usage: fusion.sh FUSED. Fusion is on by default, shows in the report and the trace, and changes no result.
fused=$1
# shellcheck source=tests/programs/checks.sh
. "$(dirname "$0")/checks.sh"
export STARPU_NCPU=1

sum=$(ASTERISM_FUSE=0 "$fused")
expect 0 "$sum" "$fused"
expect 0 'diffuse: 20 calls[^:]*fused with react' env ASTERISM_REPORT=1 ASTERISM_TRACE=on "$fused"
grep -qF '"diffuse + react"' on/paje.trace || fail "the trace should show the fused calls"
expect 0 'not fused with the call before: ASTERISM_FUSE is 0' env ASTERISM_FUSE=0 ASTERISM_REPORT=1 ASTERISM_TRACE=off "$fused"
[[ $(<off/paje.trace) == *'"diffuse"'* && $(<off/paje.trace) != *' + '* ]] || fail "each call should have its own bars"
