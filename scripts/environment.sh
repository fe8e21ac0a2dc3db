# Sourced by the other scripts: creates pinned conda-forge environments and builds presets.
# All that it prints goes to stderr, because stdout may belong to an MCP client.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
environments=${SLUICE_ENVIRONMENTS:-${XDG_CACHE_HOME:-$HOME/.cache}/sluice}

# Prints the folder of the environment that a file describes, creating it on first use.
environment() {
  local file=$root/$1 prefix manager
  prefix=$environments/$(basename "$1" .yml)-$(cksum <"$file" | cut -d' ' -f1)
  if [[ ! -e $prefix/.complete ]]; then
    if ! manager=$(command -v micromamba || command -v mamba || command -v conda); then
      echo "Sluice needs micromamba, mamba or conda on PATH: see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
      return 2
    fi
    mkdir -p "$environments"
    (
      flock 9
      [[ -e $prefix/.complete ]] && exit
      echo "Creating the environment $1 (first run only)" >&2
      rm -rf "$prefix"
      "$manager" env create --yes --prefix "$prefix" --file "$file" && touch "$prefix/.complete"
    ) 9>"$prefix.lock" >&2 </dev/null || return 2
  fi
  echo "$prefix"
}

use_build_environment() {
  SLUICE_PREFIX=$(environment environment.yml) || exit
  SLUICE_GOOGLETEST=$(environment environments/googletest.yml) || exit
  export SLUICE_PREFIX SLUICE_GOOGLETEST
  # Relative paths let checkouts share one compiler cache.
  export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
}

use_interop_environment() {
  local prefix
  prefix=$(environment environments/interop.yml) || exit
  export PATH=$prefix/bin:$PATH JAVA_HOME=$prefix/lib/jvm SPARK_LOCAL_IP=127.0.0.1
}

# Clang reads the standard library that the build uses, not the one that came with it.
use_clang_environment() {
  SLUICE_CLANG=$(environment environments/clang.yml) || exit
  local gcc
  gcc=$(dirname "$("$SLUICE_PREFIX/bin/x86_64-conda-linux-gnu-g++" -print-libgcc-file-name)")
  export SLUICE_CLANG SLUICE_CLANG_FLAGS="--gcc-install-dir=$gcc --sysroot=$SLUICE_PREFIX/x86_64-conda-linux-gnu/sysroot"
}

# build PRESET [TARGET...]. One build runs at a time, so that two of them never fight for memory.
build() (
  local preset=$1
  shift
  cd "$root"
  PATH=$SLUICE_PREFIX/bin:$PATH
  flock 9
  [[ -e build/$preset/build.ninja && $(<"build/$preset/.prefix") == "$SLUICE_PREFIX $SLUICE_GOOGLETEST" ]] || {
    cmake --preset "$preset" --fresh --log-level=WARNING
    echo "$SLUICE_PREFIX $SLUICE_GOOGLETEST" >"build/$preset/.prefix"
  }
  cmake --build "build/$preset" --parallel "$(nproc)" ${1:+--target "$@"}
) 9>"$environments/build.lock" >&2 </dev/null

# Builds the release binary, unless SLUICE already names one.
use_sluice() {
  [[ -n ${SLUICE:-} ]] && return
  use_build_environment
  build release sluice
  export SLUICE=$root/build/release/bin/sluice
}

# install_node_packages FOLDER, with the interop environment's npm.
install_node_packages() (
  cd "$root/$1"
  [[ package.json -nt node_modules/.complete ]] || exit 0
  npm install --no-package-lock --no-audit --no-fund >&2 && touch node_modules/.complete
)
