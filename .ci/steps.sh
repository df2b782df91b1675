# What `run` and `release` share. A step that fails does not stop the others, and a table ends the run.
cd "$(dirname "$0")/.." || exit

export CARGO_TARGET_DIR=$PWD/target CARGO_INCREMENTAL=0
tools=$CARGO_TARGET_DIR/tools
export PATH=$PATH:$tools/actionlint/bin:$tools/dotnet-sdk/lib/dotnet
table=()
status=0

# from_debian PROGRAM
from_debian() {
    command -v "$1" >/dev/null || { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends "$1"; }
}

# from_conda_forge PROGRAM PACKAGE
from_conda_forge() {
    command -v "$1" >/dev/null || micromamba create --quiet --yes --prefix "$tools/$2" --channel conda-forge "$2"
}

# step NAME COMMAND...
step() {
    local name=$1 start=$SECONDS result=ok
    shift
    printf '\n== %s\n' "$name"
    "$@" || { result=FAILED status=1; }
    table+=("$(printf '%-6s %5d s  %s' "$result" $((SECONDS - start)) "$name")")
}

finish() {
    printf '\n'
    printf '%s\n' "${table[@]}"
    printf '%12d s  in all\n' "$SECONDS"
    exit "$status"
}
