# shellcheck shell=bash
# A Python of our own for the tests and the linter. The library needs none.

python_dir=${cache_dir:?}/python

# need_python_packages NAME==VERSION...: without what they would bring along, which for VTK is a plotting library.
need_python_packages() {
  need_packages python3-venv
  [[ -x $python_dir/bin/pip ]] || python3 -m venv "$python_dir"
  "$python_dir/bin/pip" install --quiet --disable-pip-version-check --no-compile --no-deps "$@"
}
