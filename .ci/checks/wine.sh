# Each job and the compiled modules' tests with Python for Windows, under Wine. Not one of the usual checks.
# It needs micromamba, for conda-forge's Python. WINE_TESTS names other tests.
# apt: clang gcc-mingw-w64-x86-64-win32 lld wine wine64
step "Python for Windows"
windows=$scratch/windows
micromamba create --quiet --yes --prefix "$windows" --platform win-64 --override-channels --channel conda-forge python=3.11
rm -r "${windows:?}/lib" # which Wine would take for Lib
cp "$windows"/Library/bin/*.dll "$windows"
site=$windows/Lib/site-packages
install_foreign "$site" --platform win_amd64 colorama distlib pybtex rispy vobject
# Wine 8 lacks the library from which extensions written in Rust take random numbers.
printf 'LIBRARY bcryptprimitives\nEXPORTS ProcessPrng = advapi32.SystemFunction036\n' >"$scratch/random.def"
x86_64-w64-mingw32-gcc -shared "$scratch/random.def" -o "$windows/bcryptprimitives.dll"

step "build"
enter_copy
KERNEL_FLAGS=-O2 compile "$scratch/objects" clang_as_msvc -std=c11 -fno-stack-protector -isystem "$windows/include"
# Two names that MSVC's library would define.
echo 'int _fltused; __asm__(".text; .globl __chkstk; __chkstk: jmp ___chkstk_ms");' |
    x86_64-w64-mingw32-gcc -xc -c - -o "$scratch/msvc.o"
link_for_windows() { clang --target=x86_64-w64-mingw32 -fuse-ld=lld "$@"; }
link "$scratch/objects" .pyd link_for_windows "$scratch/msvc.o" "$windows/libs/python3.lib" \
    -L"$(dirname "$(x86_64-w64-mingw32-gcc -print-libgcc-file-name)")"
mv ecrf "$site"

export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe=;ucrtbase=n,b" LC_ALL=C.UTF-8
trap 'wineserver --kill || true' EXIT # only this prefix's
# Python refuses the handles that Wine makes of files, so it gets pipes.
python() { : | wine "$windows/python.exe" "$@" 2>&1 | cat; }
python -c 'import sysconfig; from distlib.scripts import ScriptMaker
ScriptMaker(None, sysconfig.get_path("scripts")).make("ecrf = ecrf.cli:main")'

step "each job"
python tests/smoke.py
step "tests"
read -ra tests <<<"${WINE_TESTS:---compiled}"
python -m pytest -q "${tests[@]}"
