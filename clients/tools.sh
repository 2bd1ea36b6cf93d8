# shellcheck shell=bash
# Installs what the client scripts need and do not find. Sourced, after `root` is set.

tools=${root:?}/build-tools

fail() {
  echo "${0##*/}: $*" >&2
  exit 2
}

# need_debian PACKAGE...
need_debian() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  command -v apt-get >/dev/null || fail "this needs Debian, for the packages ${missing[*]}"
  echo "Installing ${missing[*]}" >&2
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" update </dev/null >/dev/null
  "${apt[@]}" install --no-install-recommends "${missing[@]}" </dev/null >/dev/null
}

# need_conda NAME VERSION: a program that Debian lacks, in $tools/NAME.
need_conda() {
  compgen -G "$tools/$1/conda-meta/$1-$2*.json" >/dev/null && return
  command -v micromamba >/dev/null || fail "install micromamba first, which fetches $1 from conda-forge"
  echo "Installing $1 $2 in $tools" >&2
  micromamba create --quiet --yes --prefix "$tools/$1" --channel conda-forge "$1=$2" </dev/null >&2
}

# need_npm FOLDER: its locked packages, and a Node.js that runs them.
need_npm() {
  if ! node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)' 2>/dev/null; then
    need_conda nodejs 22
    PATH=$tools/nodejs/bin:$PATH
  fi
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] ||
    (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error </dev/null >&2)
}

# package_in BUILD_DIR EXTENSION: the path of what clients/package made.
package_in() {
  compgen -G "$(realpath "$1")/package/*.$2" || fail "no .$2 in $1/package; run clients/package $1"
}
