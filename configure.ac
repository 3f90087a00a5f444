AC_INIT([oclude], [1.1.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_SED
AC_PROG_AWK
AC_SEARCH_LIBS([sqrt], [m])

PKG_CHECK_MODULES([BASE], [glib-2.0 >= 2.74 jansson >= 2.14])
AC_SEARCH_LIBS([csv_parse], [csv], [], [AC_MSG_ERROR([no libcsv; run scripts/deps])])
PKG_CHECK_MODULES([OPENCL], [OpenCL])
PKG_CHECK_EXISTS([libxxhash >= 0.8], [], [AC_MSG_ERROR([no xxhash.h; run scripts/deps])])

AC_ARG_WITH([llvm-config],
  [AS_HELP_STRING([--with-llvm-config=PROGRAM], [the llvm-config of the LLVM to build with])],
  [LLVM_CONFIG=$withval],
  [AC_PATH_PROGS([LLVM_CONFIG], [llvm-config-16 llvm-config-19 llvm-config-22 llvm-config])])
llvm_version=$("$LLVM_CONFIG" --version 2>/dev/null) ||
  AC_MSG_ERROR([no llvm-config; run scripts/deps, or name one with --with-llvm-config])
llvm_major=${llvm_version%%.*}
AS_IF([test "$llvm_major" -lt 16], [AC_MSG_ERROR([LLVM $llvm_version is too old; oclude needs 16])])
AS_CASE([$llvm_major], [16|19|22], [],
  [AC_MSG_WARN([oclude is tested with LLVM 16, 19 and 22; run `make check` before you trust $llvm_version])])
llvm_libdir=$("$LLVM_CONFIG" --libdir)
AC_SUBST([LLVM_CFLAGS], ["-isystem $("$LLVM_CONFIG" --includedir)"])
# The loader knows where a distribution keeps its LLVMs, and no other place.
AS_CASE([$llvm_libdir], [/usr/lib*], [], [llvm_rpath=-Wl,-rpath,$llvm_libdir])
AC_SUBST([LLVM_LIBS], ["-L$llvm_libdir $llvm_rpath -lclang $("$LLVM_CONFIG" --libs)"])

AC_PATH_PROG([CLANG], [clang], [], [$("$LLVM_CONFIG" --bindir)])
AS_IF([test -z "$CLANG"], [AC_MSG_ERROR([no clang beside $LLVM_CONFIG; run scripts/deps])])
clang_resource_dir=$("$CLANG" -print-resource-dir)
AC_DEFINE_UNQUOTED([CLANG_PROGRAM], ["$CLANG"], [The clang that writes bitcode.])
AC_DEFINE_UNQUOTED([CLANG_RESOURCE_DIR], ["$clang_resource_dir"], [Its headers.])
AC_DEFINE_UNQUOTED([LLVM_VERSION], ["$llvm_version"], [For --version.])
AC_DEFINE_UNQUOTED([LLVM_MAJOR], [$llvm_major], [For passes/ir/version.h.])

# The plugin for opt is built where a C++ compiler can build it.
AC_SUBST([LLVM_CXXFLAGS], ["$("$LLVM_CONFIG" --cxxflags)"])
AC_ARG_ENABLE([plugin], [AS_HELP_STRING([--disable-plugin], [do not build the plugin for opt])])
AS_IF([test "$enable_plugin" != no], [
  AC_MSG_CHECKING([whether $CXX can build the plugin for opt])
  AC_LANG_PUSH([C++])
  own_cxxflags=$CXXFLAGS
  CXXFLAGS="$LLVM_CXXFLAGS $CXXFLAGS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <optional>]])], [can_build=yes], [can_build=no])
  CXXFLAGS=$own_cxxflags
  AC_LANG_POP([C++])
  AC_MSG_RESULT([$can_build])
  AS_IF([test "$enable_plugin,$can_build" = yes,no], [AC_MSG_ERROR([--enable-plugin needs a C++17 compiler])])])
AM_CONDITIONAL([PLUGIN], [test "$can_build" = yes])

AC_PATH_PROG([SCDOC], [scdoc])
AS_IF([test -z "$SCDOC"], [AC_MSG_ERROR([no scdoc, which builds the manual; run scripts/deps])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
