# shellcheck shell=bash
# The Debian packages that each part needs, and a way to get them. The scripts source this file.

# shellcheck disable=SC2034
{
  core_packages=(g++ cmake ninja-build libtbb-dev libfmt-dev libboost-dev)
  tools_packages=(libsimdjson-dev libprotozero-dev zlib1g-dev libcli11-dev libdw-dev)
  lua_packages=(pkg-config liblua5.4-dev)
  benchmark_packages=(libbenchmark-dev llvm-14-dev libabsl-dev gawk python3)
}

# Installs those of the packages that are missing. Without apt, it names them and goes on.
need_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This needs your system's equivalents of these Debian packages: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f=' ${db:Status-Status}' "$package" 2>/dev/null) == *" installed"* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    as_root=(sudo)
    if ! command -v sudo >/dev/null; then
      echo "As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}"
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return
  echo "$output" >&2
  return 1
}
