# shellcheck shell=bash
# System packages, on Debian and Ubuntu.

as_root() {
  if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

# Installs those of the named packages that are missing, after listing them.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "No apt here. Install your system's counterparts of: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "About to install with apt-get: ${missing[*]}"
  [[ $EUID == 0 ]] || command -v sudo >/dev/null || fail "there is no sudo: install those packages as root, then run this again"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
