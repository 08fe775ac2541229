# All the C passes other compilers with no warning. The `arm` check adds GCC for aarch64.
# apt: clang gcc-mingw-w64-x86-64-win32
headers=$("$bin/python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
step "clang"
compile "$scratch/clang" clang -fsyntax-only -isystem "$headers"

cp -r "$headers" "$scratch/windows"
cp .ci/windows/pyconfig.h "$scratch/windows"
step "clang as MSVC"
compile "$scratch/msvc" clang_as_msvc -fsyntax-only -std=c11 -isystem "$scratch/windows"
step "MinGW"
compile "$scratch/mingw" x86_64-w64-mingw32-gcc -fsyntax-only -isystem "$scratch/windows"
