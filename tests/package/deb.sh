#!/usr/bin/env bash
# usage: deb.sh BUILD_DIR. Makes the .deb, unpacks it, and builds the README's program with pkg-config.
build=$1
# shellcheck source=tests/package/app.sh
. "$(dirname "$0")/app.sh"

cpack --config "$build/CPackConfig.cmake" -B "$scratch" >/dev/null
expect 0 'libstdc\+\+6' dpkg-deb --field asterism_*.deb Depends
expect 0 'libasterism\.so\.[0-9.]+ -> libasterism\.so\.[0-9]' dpkg-deb --contents asterism_*.deb
dpkg-deb --extract asterism_*.deb root
[[ -s root/usr/share/doc/asterism/LICENSE && -s root/usr/share/doc/asterism/NOTICE.md ]] || fail "the licences are missing"
folder=$(dirname "$(find "$scratch/root" -name asterism.pc)")
read -ra flags < <(PKG_CONFIG_PATH=$folder pkg-config --cflags --libs asterism)
translator=$(find "$scratch/root" -name asterism-translate)
${translator:+"$translator"} g++ -O2 app/app.cpp "${flags[@]}" -o built
[[ ! -e $build/tests/asterism-translator-tests ]] || expect_a_device ./built
expect 0 '^4e\+06$' ./built
libraries=$(ldd built)
[[ $libraries != *"$build"* && $libraries =~ libstarpu[^\ ]*\ =\>\ ("$scratch"|/usr/|/lib/) ]] ||
  fail "the program needs the build's folders: $libraries"
[[ ! -e $build/tools/asterism ]] || expect 0 'Workers' root/usr/bin/asterism info
