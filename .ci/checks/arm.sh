# The kernels' tests on aarch64, under QEMU, with Debian's Python. ARM_TESTS=--compiled adds the slower ones.
# apt: gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
step "Python for arm64"
system=$scratch/system
mkdir -p "$scratch"/apt/{lists,archives}/partial "$system"
touch "$scratch/apt/status"
# Apt gets a state of its own, so that the host gains no architecture.
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State="$scratch/apt" -o Dir::State::status="$scratch/apt/status" -o Dir::Cache="$scratch/apt")
"${apt[@]}" update
"${apt[@]}" install --download-only --no-install-recommends python3.11 libpython3.11-dev libstdc++6
for package in "$scratch"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$system"; done
install_foreign "$scratch/site" --platform manylinux_2_28_aarch64 --platform manylinux_2_27_aarch64 \
    --platform manylinux2014_aarch64
"$bin/python" -m compileall -qq "$system/usr/lib/python3.11"

# A script, named as the interpreter, lets the tests start further interpreters.
cat >"$scratch/python" <<SCRIPT
#!/bin/sh
export PYTHONHOME="$system/usr" PYTHONPATH="$scratch/copy:$scratch/site"
exec $(command -v qemu-aarch64) -cpu cortex-a72 -L "$system" -0 "\$0" "$system/usr/bin/python3.11" "\$@"
SCRIPT
chmod +x "$scratch/python"

step "build"
enter_copy
KERNEL_FLAGS=-O3 compile "$scratch/objects" aarch64-linux-gnu-gcc -fPIC -Og \
    -isystem "$system/usr/include/python3.11" -idirafter "$system/usr/include"
link "$scratch/objects" .abi3.so aarch64-linux-gnu-gcc

step "tests"
"$scratch/python" -c 'import platform; from ecrf import _core; assert platform.machine() == "aarch64"; print(_core.__file__)'
read -ra tests <<<"${ARM_TESTS:-tests/test__core.py tests/crf/test__learning.py}"
"$scratch/python" -m pytest -q "${tests[@]}" --ignore tests/crf/test_conll.py # whose training would take minutes
