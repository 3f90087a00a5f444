"""What CUDA's functions give, by their documentation: exactly in fractions, or else by SciPy."""

import math
import operator
import re
import struct
from collections import namedtuple
from fractions import Fraction
from functools import cache

import numpy as np
from scipy import special

Pair = namedtuple("Pair", "x y")


class Format(namedtuple("Format", "digits top dtype")):
    @property
    def most(self):
        return (2 - 2.0 ** (1 - self.digits)) * 2.0**self.top

    def array(self, values):
        array = np.array(values, self.dtype)
        return (array.view(np.uint32) >> 16).astype(np.uint16) if self.digits == 8 else array

    def step(self, exponent):
        """From one number to the next, at 2**exponent."""
        return Fraction(2) ** (max(exponent, 1 - self.top) + 1 - self.digits)


DOUBLE = Format(53, 1023, np.float64)
FLOAT = Format(24, 127, np.float32)
HALF = Format(11, 15, np.float16)
BFLOAT = Format(8, 127, np.float32)
TO_INTEGER = {"n": round, "z": math.trunc, "u": math.ceil, "d": math.floor}


class Near(float):
    """A value that need only be met within so many units in the last place."""

    def __new__(cls, value, units=8, least=0):
        self = super().__new__(cls, value)
        self.units, self.least = units, least
        return self

    def allows(self, got, form):
        nearest = rounded(float(self), form)
        if not math.isfinite(nearest) or not math.isfinite(got):
            return repr(got) == repr(nearest)
        size = max(abs(self), self.least, 5e-324)
        return abs(got - self) <= self.units * form.step(math.frexp(size)[1] - 1)


def rounded(x, form, mode="n"):
    if isinstance(x, float) and (not math.isfinite(x) or x == 0):
        return x
    x = Fraction(x)
    exponent = abs(x.numerator).bit_length() - x.denominator.bit_length()
    step = form.step(exponent - (abs(x) < Fraction(2) ** exponent))
    size = abs(TO_INTEGER[mode](x / step) * step)
    if size > form.most:
        size = math.inf if mode in ("n", "d" if x < 0 else "u") else form.most
    return -float(size) if x < 0 else float(size)


def fused(a, b, c, form, mode):
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    if exact:
        return rounded(exact, form, mode)
    signs = math.copysign(1, a) * math.copysign(1, b) + math.copysign(1, c)
    return -0.0 if signs < 0 or (signs == 0 and mode == "d") else 0.0


def root(x):
    """Exact, or else strictly between two fractions of more digits than any format has."""
    scaled = Fraction(x) * 4**1200
    whole = math.isqrt(math.floor(scaled))
    return Fraction(2 * whole + (whole * whole != scaled), 2**1201)


def arithmetic(operation, form, mode, a, b=None, c=None):
    if operation == "rcp":
        operation, a, b = "div", 1.0, a
    if operation == "div":
        is_plain = a and b and math.isfinite(a) and math.isfinite(b)
        return rounded(Fraction(a) / Fraction(b) if is_plain else np.divide(a, b), form, mode)
    if operation == "sqrt":
        return rounded(root(a) if 0 < a < math.inf else np.sqrt(a), form, mode)
    if operation == "rsqrt":
        return rounded(root(1 / Fraction(a)) if 0 < a < math.inf else 1 / np.sqrt(a), form, mode)
    if operation == "mul":
        c = math.copysign(0, a) * math.copysign(0, b)
    elif operation != "fma":
        b, c = 1.0, b if operation == "add" else -b
    return fused(a, b, c, form, mode)


def signed(word, bits, is_signed=True):
    word %= 2**bits
    return word - 2**bits if is_signed and word >> (bits - 1) else word


def clamped(x, bits, is_signed):
    low = -(2 ** (bits - 1)) if is_signed else 0
    return min(max(x, low), low + 2**bits - 1)


FORMATS = {"float": FLOAT, "double": DOUBLE, "half": HALF, "bfloat16": BFLOAT}
BITS = {"short": 16, "int": 32, "ll": 64}


def converted(source, target, mode, x):
    if source not in FORMATS:
        x = signed(x, BITS[source.lstrip("u")], source[0] != "u")
    if target in FORMATS:
        return rounded(x, FORMATS[target], mode)
    bits, is_signed = BITS[target.lstrip("u")], target[0] != "u"
    if math.isnan(x):
        return signed(2 ** (bits - 1), bits, is_signed) if bits == 64 or source == "double" else 0
    return clamped(x if math.isinf(x) else TO_INTEGER[mode](x), bits, is_signed)


def split(word, bits, is_signed):
    return [signed(word >> at, bits, is_signed) for at in range(0, 32, bits)]


def in_lanes(function, bits, is_signed, *words):
    results = map(function, *(split(word, bits, is_signed) for word in words))
    return sum(result % 2**bits << bits * lane for lane, result in enumerate(results))


def simd(operation, kind, lanes, *words):
    bits, is_signed = 32 // int(lanes), not kind.startswith("u")
    if operation == "sad":
        return sum(map(abs, map(operator.sub, *(split(word, bits, is_signed) for word in words))))

    def lane(a, b=None):
        if operation[:3] in ("cmp", "set"):
            return getattr(operator, operation[3:])(a, b) * (1 if operation[0] == "s" else -1)
        result = {
            "absdiff": lambda: abs(a - b),
            "avg": lambda: (a + b + (a + b >= 0)) // 2,
            "hadd": lambda: (a + b) // 2,
            "max": lambda: max(a, b),
            "min": lambda: min(a, b),
            "abs": lambda: abs(a),
            "neg": lambda: -a,
            "add": lambda: a + b,
            "sub": lambda: a - b,
        }[operation]()
        return clamped(result, bits, is_signed) if len(kind) == 2 else result

    return in_lanes(lane, bits, is_signed, *words)


def dynamic(adds, extreme, sign, bits, relu, *words):
    bits, is_signed = int(bits), sign == "s"

    def lane(a, b, *rest):
        first = [signed(a + b, bits, is_signed)] if adds else [a, b]
        result = (max if extreme == "max" else min)(*first, *rest)
        return max(result, 0) if relu else result

    return signed(in_lanes(lane, bits, is_signed, *words), 32, is_signed and bits == 32)


def dot(a, b, c, bits, first, is_signed):
    products = map(operator.mul, split(a, bits, is_signed), split(b, 8, is_signed)[first:])
    return signed(sum(products) + c, 32, is_signed)


def nth_set_bit(mask, base, offset):
    places = range(base, 32) if offset > 0 else range(base, -1, -1) if offset else [base]
    found = [place for place in places if mask >> place & 1]
    return (found + [2**32 - 1] * 32)[max(abs(offset), 1) - 1]


def int32(x):
    return signed(x, 32)


def from_bits(code, word):
    return struct.unpack(code, word.to_bytes(struct.calcsize(code), "little"))[0]


def saturated(x):
    return min(x, 1.0) if x > 0 else 0.0


def away(x):
    return (
        math.copysign(math.floor(abs(Fraction(x)) + Fraction(1, 2)), x) if math.isfinite(x) else x
    )


def of_half_turns(function, x):
    """Reduced exactly, to where sin is near zero and accurate."""
    if not math.isfinite(x):
        return math.nan
    x = Fraction(x) + (Fraction(1, 2) if function == "cos" else 0)
    return math.sin(math.pi * (x - round(x))) * (-1 if round(x) % 2 else 1)


EXACT = {
    "int": int32,
    "long": lambda x: signed(x, 64),
    "inf": math.inf,
    "dot": dot,
    "popc": lambda x: bin(x).count("1"),
    "popcll": lambda x: bin(x).count("1"),
    "clz": lambda x: 32 - x.bit_length(),
    "clzll": lambda x: 64 - x.bit_length(),
    "ffs": lambda x: (x & -x).bit_length(),
    "ffsll": lambda x: (x & -x).bit_length(),
    "brev": lambda x: int(f"{x:032b}"[::-1], 2),
    "brevll": lambda x: int(f"{x:064b}"[::-1], 2),
    "byte_perm": lambda a, b, s: sum(
        (split(a, 8, False) + split(b, 8, False))[s >> 4 * n & 7] << 8 * n for n in range(4)
    ),
    "fns": nth_set_bit,
    "mul24": lambda a, b: int32(signed(a, 24) * signed(b, 24)),
    "umul24": lambda a, b: (a % 2**24) * (b % 2**24) % 2**32,
    "mulhi": lambda a, b: int32(a) * int32(b) >> 32,
    "umulhi": lambda a, b: a * b >> 32,
    "mul64hi": lambda a, b: signed(a, 64) * signed(b, 64) >> 64,
    "umul64hi": lambda a, b: a * b >> 64,
    "sad": lambda a, b, c: (abs(int32(a) - int32(b)) + c) % 2**32,
    "usad": lambda a, b, c: (abs(a - b) + c) % 2**32,
    "hadd": lambda a, b: (a + b) // 2,
    "uhadd": lambda a, b: (a + b) // 2,
    "rhadd": lambda a, b: (int32(a) + int32(b) + 1) // 2,
    "urhadd": lambda a, b: (a + b + 1) // 2,
    "funnelshift_l": lambda a, b, n: ((b << 32 | a) << n % 32 >> 32) % 2**32,
    "funnelshift_lc": lambda a, b, n: ((b << 32 | a) << min(n, 32) >> 32) % 2**32,
    "funnelshift_r": lambda a, b, n: ((b << 32 | a) >> n % 32) % 2**32,
    "funnelshift_rc": lambda a, b, n: ((b << 32 | a) >> min(n, 32)) % 2**32,
    "umin": min,
    "ullmin": min,
    "labs": abs,
    "llabs": abs,
    "int_as_float": lambda a: from_bits("f", a),
    "hiloint2double": lambda a, b: from_bits("d", a << 32 | b),
    "saturate": saturated,
    "round": away,
    "nearbyint": np.rint,
    "lrint": round,
    "llrint": round,
    "lround": lambda x: int(away(x)),
    "llround": lambda x: int(away(x)),
    "logb": lambda x: math.frexp(x)[1] - 1.0 if 0 < abs(x) < math.inf else np.log2(abs(x)),
    "ilogb": lambda x: (
        2**31 - 1 if math.isinf(x) else math.frexp(x)[1] - 1 if abs(x) > 0 else -(2**31)
    ),
    "signbit": lambda x: x < 0,
    "fdim": lambda a, b: Near(max(a - b, 0), 0.5),
    "nan": lambda _: math.nan,
    "modf": lambda x: math.modf(x)[0],
    "frexp": lambda x: math.frexp(x)[0],
}
EXACT |= {name: getattr(math, name) for name in ["isnan", "isinf", "isfinite", "fmod", "remainder"]}
EXACT |= {
    name: getattr(np, name)
    for name in ["ceil", "floor", "trunc", "rint", "fabs", "copysign", "fmax", "fmin"]
}

NEAR = {
    "acos": np.arccos,
    "acosh": np.arccosh,
    "asin": np.arcsin,
    "asinh": np.arcsinh,
    "atan": np.arctan,
    "atanh": np.arctanh,
    "atan2": np.arctan2,
    "sinpi": lambda x: of_half_turns("sin", x),
    "cospi": lambda x: of_half_turns("cos", x),
    "pow": np.power,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "rcp": np.reciprocal,
    "rcbrt": lambda x: 1 / np.cbrt(x),
    "erfc": math.erfc,
    "tgamma": math.gamma,
    "normcdfinv": special.ndtri,
    "fdivide": np.divide,
    "norm": lambda _, values: math.hypot(*values),
    "rnorm": lambda _, values: 1 / math.hypot(*values),
}
NEAR |= {name: math.hypot for name in ("hypot", "norm3d", "norm4d")}
NEAR |= {name: lambda *x: 1 / math.hypot(*x) for name in ("rhypot", "rnorm3d", "rnorm4d")}
NEAR |= {name: getattr(special, name) for name in ["exp10", "erf", "erfinv"]}
NEAR |= {
    name: getattr(np, name)
    for name in [
        "sin",
        "sinh",
        "cos",
        "cosh",
        "tan",
        "tanh",
        "exp",
        "exp2",
        "expm1",
        "log",
        "log2",
        "log10",
        "log1p",
        "sqrt",
        "cbrt",
    ]
}


def erfcx(x):
    """For negative x, SciPy's squares it without care for the rounding."""
    if not -27 < x < 0:
        return special.erfcx(x)
    return np.exp(x * x) * (1 + float(Fraction(x) ** 2 - Fraction(x * x))) * math.erfc(x)


def normcdf(x):
    if not -40 < x < 0:
        return special.ndtr(x)
    half = Fraction(x) ** 2 / 2
    decay = math.exp(-half) * (1 - float(half - Fraction(float(half))))
    return special.erfcx(-x / math.sqrt(2)) * decay / 2


def erfcinv(x):
    """SciPy's halves x, which loses the smallest numbers."""
    if not 0 < x < 1e-300:
        return special.erfcinv(x)
    return -special.ndtri_exp(math.log(x) - math.log(2)) / math.sqrt(2)


NEAR |= {"erfcx": erfcx, "erfcinv": erfcinv, "normcdf": normcdf}


def narrow_extreme(extreme, keeps_nan, *both):
    numbers = [x for x in both if not math.isnan(x)]
    if len(numbers) < 1 + bool(keeps_nan):
        return math.nan
    return (max if extreme == "max" else min)(numbers, key=lambda x: (x, math.copysign(1, x)))


def narrow_single(name, form):
    """A function of __half or __nv_bfloat16, by its name without the "h"."""
    if match := re.fullmatch(r"(add|sub|mul|div|fma)(|_rn|_sat|_relu)", name):
        finish = {"_sat": saturated, "_relu": lambda x: 0.0 if x <= 0 else x}.get(match[2], float)
        return lambda *x: finish(arithmetic(match[1], form, "n", *map(float, x)))
    if match := re.fullmatch(r"(max|min)(_nan)?", name):
        return lambda a, b: narrow_extreme(*match.groups(), a, b)
    if match := re.fullmatch(r"(eq|ne|[lg][te])(u?)", name):
        test = getattr(operator, match[1])
        return lambda a, b: bool(match[2]) if math.isnan(a) or math.isnan(b) else test(a, b)
    if name in NEAR:
        return lambda x: Near(NEAR[name](x), 1)
    own = {"neg": operator.neg, "abs": abs, "isinf": lambda x: (x == math.inf) - (x == -math.inf)}
    return own.get(name) or EXACT[name]


def narrow_function(name, form):
    if not re.search(r"^2|(?<!exp)(?<!log)2($|_)", name):
        return narrow_single(name, form)
    single = narrow_single(
        re.sub(r"^2|^b|2(_mask)?(?=$|_)" if name[0] != "2" else "^2", "", name), form
    )

    def of_pairs(*pairs):
        x, y = map(single, *pairs)
        if name.endswith("_mask"):
            return x * 0xFFFF + y * 0xFFFF0000
        return (
            x and y if name[0] == "b" else Pair(x * 1.0, y * 1.0) if type(x) is bool else Pair(x, y)
        )

    return of_pairs


def family_member(name, form):
    if match := re.fullmatch(r"([a-z]+|bfloat16)2(\w+)_r(.)", name):
        return lambda x: converted(*match.groups(), x)
    if match := re.fullmatch(r"(?:[fd](add|sub|mul|div|rcp|r?sqrt)|(fma)f?)_r(.)", name):
        return lambda *x: arithmetic(match[1] or match[2], form, match[3], *x)
    if match := re.fullmatch(r"vi(add)?(max|min)3?_(.)(32|16)(?:x2)?(_relu)?", name):
        return lambda *x: dynamic(*match.groups(), *x)
    if match := re.fullmatch(r"v(abs(?:diff)?|\w+?)([su]?s?)([24])", name):
        return lambda *x: simd(*match.groups(), *x)
    return None


@cache
def model(name, form, is_narrow):
    bare = name.lstrip("_")
    if found := family_member(bare, form):
        return found
    if is_narrow and bare[0] == "h":
        return narrow_function(bare[1:], form)
    own = {
        "narrow": lambda x: rounded(x, form),
        "pi": Near(math.pi, 0.5),
        "fma": lambda *x: fused(*x, form, "n"),
        "nextafter": lambda a, b: float(np.nextafter(form.dtype(a), form.dtype(b))),
        "lgamma": lambda x: Near(math.lgamma(x), 16, least=1),
        "near": lambda x: Near(x, least=4),
    } | dict.fromkeys(("ldexp", "scalbn", "scalbln"), lambda x, n: rounded(x * 2.0**n, form))
    for each in (bare, bare.removesuffix("f")):
        if each in own or each in EXACT:
            return own.get(each) or EXACT[each]
        if each in NEAR:
            # The fast intrinsics promise little, and that only absolutely near zero.
            limits = (2**10, 1) if name != bare else ()
            return lambda *x, function=NEAR[each]: Near(function(*x), *limits)
    raise KeyError(name)


class Scope(dict):
    """The names in an expression: its variables, and then the models."""

    def __init__(self, form, is_narrow, variables):
        super().__init__(variables)
        self.form, self.is_narrow = form, is_narrow

    def __missing__(self, name):
        return model(name, self.form, self.is_narrow)
