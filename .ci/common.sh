# What the checks share. Each starts in the built checkout, with an empty folder of its own in $scratch.
root=$PWD
bin=$(cd "${VENV:-.venv}/bin" && pwd)

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

# Copies the sources, with uncommitted edits and without what was built, and goes there.
enter_copy() {
    mkdir "$scratch/copy"
    git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -xC "$scratch/copy"
    cd "$scratch/copy"
}

# The requirements of ecrf and of its compiled modules' tests, as wheels for another platform: FOLDER PIP-OPTION...
install_foreign() {
    "$bin/python" -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' |
        "$bin/pip" install --quiet --only-binary :all: --python-version 3.11 --target "$@" \
            --requirement /dev/stdin --group test-compiled
}

# Compiles the kernels and the C that Cython has generated into objects, with warnings as errors: FOLDER COMPILER FLAG...
# $KERNEL_FLAGS go to the kernels alone.
compile() {
    local folder=$1 source
    shift
    set -- "$@" -c -Wall -Werror -Werror=vla -DPy_LIMITED_API=0x030B0000 -I"$root/ecrf"
    mkdir -p "$folder/kernels"
    for source in "$root"/ecrf/_kernels/*.c; do
        # shellcheck disable=SC2086
        "$@" -std=c11 -Wextra -Wpedantic ${KERNEL_FLAGS:-} "$source" -o "$folder/kernels/$(basename "$source" .c).o"
    done
    for source in ecrf/_runtime $(cd "$root" && find ecrf -name '*.pyx'); do
        source=${source%.pyx}
        mkdir -p "$folder/$(dirname "$source")"
        "$@" "$root/build/fast/$source.c" -o "$folder/$source.o"
    done
}

# Makes extension modules of those objects, in ./ecrf: FOLDER SUFFIX LINKER FLAG...
link() {
    local folder=$1 suffix=$2 linker=$3 object kernels
    shift 3
    for object in $(cd "$folder" && find ecrf -name '*.o'); do
        kernels=()
        if [[ $object == */_core.o ]]; then kernels=("$folder"/kernels/*.o); fi
        "$linker" -shared "$folder/$object" "${kernels[@]}" "$@" -o "${object%.o}$suffix"
    done
}

# Clang with MSVC's macros, data model and dialect. Microsoft's C library is not free, so MinGW's headers stand in.
# The warnings that are off concern __forceinline, the generated C's folder, and what Cython marks unused only for GCC.
clang_as_msvc() {
    clang --target=x86_64-pc-windows-msvc -idirafter /usr/x86_64-w64-mingw32/include -include "$root/.ci/windows/msvc.h" \
        "$@" -Wno-language-extension-token -Wno-microsoft-include -Wno-unused
}

# Installs as a user does, in a new environment, and does each job there: REQUIREMENT PIP-OPTION...
# $PYTHON names the interpreter, and $SMOKE_WARNINGS holds warning filters for the jobs.
install_and_smoke() {
    step "install $1"
    "${PYTHON:-python3}" -m venv --without-pip "$scratch/user"
    "$bin/pip" --python "$scratch/user/bin/python" install --quiet --no-compile "$@"
    PYTHONWARNINGS=${SMOKE_WARNINGS:-} "$scratch/user/bin/python" "$root/tests/smoke.py"
}
