# shellcheck shell=bash
# What the scripts share. Their own messages go to stderr, so that stdout is the program's alone.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

# install_packages LIST... installs what is missing from scripts/packages/LIST.txt.
install_packages() {
  local list package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian: see scripts/packages/ for what to install." >&2
    return
  fi
  for list; do
    while read -r package; do
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
        missing+=("$package")
    done <"$root/scripts/packages/$list.txt"
  done
  ((${#missing[@]})) || return 0
  echo "Installing Debian packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

conda_prefixes=${XDG_CACHE_HOME:-$HOME/.cache}/tryst

# install_from_conda_forge NAME installs scripts/packages/conda-forge/NAME.txt, which Debian 12
# lacks, in a prefix of its own. Without micromamba, whatever needs those packages is left out.
install_from_conda_forge() {
  local list=$root/scripts/packages/conda-forge/$1.txt prefix=$conda_prefixes/$1
  ! cmp -s "$list" "$prefix/packages.txt" || return 0
  if ! command -v micromamba >/dev/null; then
    echo "Left out, as there is no micromamba to install it: $(xargs <"$list")" >&2
    return
  fi
  echo "Installing from conda-forge in $prefix: $(xargs <"$list")" >&2
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
    --file "$list" >&2
  cp "$list" "$prefix/packages.txt"
}

# configure [OPTION...] sets up build/, and speaks only if that fails. The Python package is built
# for Debian's Python, which has Debian's pandas and matplotlib.
configure() {
  local output nanobind=("$conda_prefixes"/python-tools/lib/python3*/site-packages/nanobind)
  output=$(cmake -S "$root" --preset release -DPython_EXECUTABLE=/usr/bin/python3 \
    -Dnanobind_ROOT="${nanobind[0]}" "$@" 2>&1) || {
    echo "$output" >&2
    return 1
  }
}

# build TARGET... shows its progress, and nothing if all is up to date.
build() {
  ninja -C "$root/build" -j "$(nproc)" "$@" |
    sed -u '/^ninja: \(Entering\|no work\)/d; /Re-checking globbed/d' >&2
}
