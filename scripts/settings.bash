# Sourced by the other scripts. OCLUDE_LLVM picks another LLVM, which gets a build folder of its own,
# as does each OCLUDE_VARIANT.
# shellcheck disable=SC2034
llvm=${OCLUDE_LLVM:-16}
build=build${OCLUDE_LLVM:+/llvm-$llvm}${OCLUDE_VARIANT:+/$OCLUDE_VARIANT}
