"""The keys of the original's instruction counts, in its order, which feature vectors rely on."""

_SPACES = ("private", "global", "constant", "local", "callee")

llvm_instructions: list[str] = [
    *("add", "sub", "mul", "udiv", "sdiv", "urem", "srem"),
    *("fneg", "fadd", "fsub", "fmul", "fdiv", "frem"),
    *("shl", "lshr", "ashr", "and", "or", "xor"),
    *("extractelement", "insertelement", "shufflevector", "extractvalue", "insertvalue"),
    "alloca",
    *(f"{access} {space}" for access in ("load", "store") for space in _SPACES),
    *("fence", "cmpxchg", "atomicrmw", "getelementptr"),
    *("ret", "br", "switch", "indirectbr", "invoke", "call", "callbr", "resume"),
    *("catchswitch", "catchret", "cleanupret", "unreachable"),
    *("trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp"),
    *("ptrtoint", "inttoptr", "bitcast", "addrspacecast"),
    *("icmp", "fcmp", "phi", "select", "freeze", "va_arg", "landingpad", "catchpad", "cleanuppad"),
]
