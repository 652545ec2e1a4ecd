# For scripts that build for another system. Source it.

has_target() {
  [[ -d $(rustc --print target-libdir --target "$1") ]]
}

# Where rustup has not installed TARGET, this puts conda-forge's Rust and its PACKAGE into FOLDER, and on the path.
fetch_rust() {
  local target=$1 package=$2 folder=$3 version=1.96.0
  if [[ ! -d $folder ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "Rust's target $target is missing: run 'rustup target add $target', or install micromamba" >&2
      exit 1
    fi
    micromamba create --yes --quiet --prefix "$folder" --channel conda-forge rust=$version "$package=$version" >&2
  fi
  export PATH=$folder/bin:$PATH
}
