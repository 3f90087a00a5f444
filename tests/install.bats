#!/usr/bin/env bats
# Every way to install, from one build of the tarball, by an ordinary user. bench/install has what
# needs a system of its own.
load helpers

# as_user [NAME=VALUE...] COMMAND...: with nothing of the tests' environment; as nobody, for root.
as_user() {
    local drop=()
    [ "$(id -u)" -ne 0 ] || drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    "${drop[@]}" env -i PATH=/usr/bin:/bin LANG=C.UTF-8 HOME="$WORK/home" TMPDIR="$WORK/tmp" "$@"
}

# Where debian/rules builds, so that the packages reuse the objects.
in_build() {
    as_user env -C "$WORK/source/debian/build" "$@"
}

install_with() {
    in_build ../../configure --quiet CFLAGS=-O0 CXXFLAGS=-O0 --with-llvm-config="$LLVM_CONFIG" "${@:2}"
    in_build make install DESTDIR="$1" >/dev/null
}

setup_file() {
    # Not under bats' folder, which is closed to other users.
    WORK=$(mktemp -d /tmp/oclude-install.XXXXXX)
    LLVM_CONFIG=$(configured LLVM_CONFIG)
    VERSION=$(configured VERSION)
    export WORK LLVM_CONFIG VERSION PREFIX="$WORK/my prefix"

    MAKEFLAGS='' make -C "$BUILD" dist >/dev/null
    mkdir "$WORK"/{home,tmp,source}
    tar -xf "$BUILD/oclude-$VERSION.tar.gz" -C "$WORK/source" --strip-components=1
    (cd "$WORK/source" && find . ! -type d -printf '%P\n' | sort) >"$WORK/distributed"
    # The tarball has a copy where the repository has a link.
    cp -R "$WORK/source" "$WORK/repository"
    cp -P --remove-destination "$ROOT/pyproject.toml" "$WORK/repository"
    [ "$(id -u)" -ne 0 ] || chown -hR 65534:65534 "$WORK"

    cd "$WORK" || return
    as_user git -C repository init --quiet
    as_user git -C repository add --all
    as_user git -C repository -c user.name=test -c user.email=test commit --quiet --message=Source
    as_user mkdir source/debian/build
    install_with "" --prefix="$PREFIX"
    # What is installed may not lean on the source or the build.
    mv source away
}

teardown_file() {
    chmod -R u+w "$WORK"
    rm -rf "$WORK"
}

# Runs a command or a function while the source folder is in its place.
with_source() {
    mv "$WORK/away" "$WORK/source"
    run "$@"
    mv "$WORK/source" "$WORK/away"
    [ "$status" -eq 0 ]
}

# expect_profile [NAME=VALUE...] PROGRAM
expect_profile() {
    cd "$WORK" || return
    run --separate-stderr as_user "$@" "$PREFIX/share/oclude/samples/vecadd.cl" -k vecadd -g 1024 \
        -d cpu --format json
    expect_ok 'count("fadd") == 1024 and .time_ms.device != null'
}

# expect_recording OCLUDE SCRIPT: the installation finds its recorder.
expect_recording() {
    cd "$WORK" || return
    as_user "$1" record -o recorded python3 "$2"
    run --separate-stderr as_user "$1" report recorded --format json
    expect_ok '[.kernels[].launches] | add == 11'
}

# expect_python [NAME=VALUE...] PYTHON FOLDER: the package comes from that folder, and profiles.
expect_python() {
    cd "$WORK" || return
    run -0 --separate-stderr as_user "${@:1:$#-1}" -c '
import numpy, oclude
run = oclude.profile("__kernel void k(__global int *a) { a[get_global_id(0)] *= 2; }", device="cpu",
                     args={"a": numpy.arange(64, dtype=numpy.int32)}, global_size=64, times=False)
print(oclude.__file__, run.outputs["a"].sum(), run.instructions["store global"])'
    [[ $output == "${*: -1}"/*"/oclude/__init__.py 4032 64" ]]
}

@test "the tarball holds every tracked file, and no leftovers" {
    # An unpacked tarball has no list to compare with.
    if [ -e "$ROOT/.git" ]; then
        git -c safe.directory='*' -C "$ROOT" ls-files >tracked
        run -0 comm -23 <(sort tracked) "$WORK/distributed"
        [ -z "$output" ]
    fi
    cd "$WORK"
    run -0 as_user git -C repository ls-files --others --ignored --exclude-standard --directory
    [ "${lines[*]}" = "Makefile.in aclocal.m4 build-aux/ config.h.in configure" ]
}

@test "it runs from a prefix with a space, without the build" {
    expect_profile "$PREFIX/bin/oclude"
    [ -d "$WORK/home/.cache/oclude" ]
    [ -s "$PREFIX/lib/oclude/oclude-count.so" ]
    [ -s "$PREFIX/share/man/man1/oclude.1" ]
    [ -s "$PREFIX/share/doc/oclude/docs/installing.md" ]
    [ -s "$PREFIX/share/bash-completion/completions/oclude" ]
    [ -s "$PREFIX/share/zsh/site-functions/_oclude" ]
}

@test "it runs through a link, and as a copy far from its helpers" {
    ln -s "$PREFIX/bin/oclude" "$WORK/link"
    cp "$PREFIX/bin/oclude" "$WORK/copy"
    expect_profile "$WORK/link"
    expect_profile "$WORK/copy"
}

@test "it runs with a read-only or missing home" {
    mkdir -m 555 "$WORK/closed"
    expect_profile HOME="$WORK/closed" "$PREFIX/bin/oclude"
    expect_profile HOME="$WORK/closed/missing" "$PREFIX/bin/oclude"
    [ -d "$WORK/tmp/oclude-$(as_user id -u)/pocl" ]
    # With XDG_CACHE_HOME, since the password file would lead to a developer's own home.
    expect_profile XDG_CACHE_HOME="$WORK/closed" env -u HOME "$PREFIX/bin/oclude"
}

@test "pip installs from a git URL, a folder and a wheel, and uninstalls" {
    local shown command
    mapfile -t shown < <("$ROOT/tests/shown-commands" "$ROOT/docs/installing.md" Python)
    [ ${#shown[@]} -eq 4 ]
    cd "$WORK"
    as_user python3 -m venv --system-site-packages --without-pip venv
    # Debian's NumPy and setuptools stand in for an index. pip reads the last setting backwards.
    local settings=(PATH="$WORK/venv/bin:$PREFIX/bin:/usr/bin:/bin" URL="file://$WORK/repository"
        PIP_NO_INDEX=1 PIP_NO_BUILD_ISOLATION=0)
    for command in "${shown[@]:0:3}"; do
        as_user "${settings[@]}" env -C repository bash -c "$command"
        expect_python "${settings[@]}" python3 "$WORK/venv"
        diff -r --exclude=__pycache__ "$ROOT/python/oclude" venv/lib/*/site-packages/oclude
        as_user "${settings[@]}" bash -c "${shown[3]}"
        [ -z "$(find venv -ipath '*/site-packages/oclude*')" ]
    done
}

@test "a staged installation with other names and folders runs, and uninstalls" {
    local stage="$WORK/a stage"
    with_source install_with "$stage" --prefix=/opt/absent --libexecdir=/opt/helpers --program-prefix=my-
    expect_profile "$stage/opt/absent/bin/my-oclude"
    expect_recording "$stage/opt/absent/bin/my-oclude" "$stage/opt/absent/share/oclude/samples/host.py"
    with_source in_build make uninstall DESTDIR="$stage"
    run -0 find "$stage" ! -type d -o -name '*oclude*'
    [ -z "$output" ]
}

@test "the Debian packages pass lintian, name their needs, and run" {
    # Without a check of the build's dependencies, which name one LLVM.
    with_source as_user env -C "$WORK/source" LLVM_CONFIG="$LLVM_CONFIG" \
        DEB_BUILD_OPTIONS='noopt noautodbgsym' DPKG_DEB_COMPRESSOR_LEVEL=0 \
        dpkg-buildpackage -b --no-sign --no-pre-clean --no-check-builddeps
    cd "$WORK"
    as_user lintian --fail-on error,warning oclude_*.changes
    contains "$(dpkg-deb --field "oclude_${VERSION}"_*.deb Depends)" "| opencl-icd" \
        "clang-$("$LLVM_CONFIG" --version | cut -d. -f1),"
    contains "$(dpkg-deb --field python3-oclude_*.deb Depends)" "oclude (>= $VERSION)" python3-pandas

    as_user dpkg-deb --extract oclude_*.deb root
    as_user dpkg-deb --extract python3-oclude_*.deb root
    expect_profile root/usr/bin/oclude
    run --separate-stderr as_user root/usr/bin/oclude explain root/usr/share/oclude/samples/vecadd.cu \
        -g 1024 -i -d cpu --format json
    expect_ok 'count("fadd") == 1024, .warp.global_store.sectors == 128'
    expect_recording root/usr/bin/oclude root/usr/share/oclude/samples/host.py
    expect_python OCLUDE="$WORK/root/usr/bin/oclude" PYTHONPATH="$WORK/root/usr/lib/python3/dist-packages" \
        python3 "$WORK/root"
}

@test "make uninstall removes every file, and make distclean all that was built" {
    local prefix=$WORK/last
    with_source install_with "" --prefix="$prefix"
    [ -x "$prefix/bin/oclude" ]
    with_source in_build make uninstall distclean
    run -0 find "$prefix" "$WORK/away/debian/build" ! -type d -o -path "$prefix/*oclude*"
    [ -z "$output" ]
}
