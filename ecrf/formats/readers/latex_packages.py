"""Expands the commands of two LaTeX packages whose arguments are not text: siunitx's quantities and pifont's signs."""

import re

from ecrf.text.patterns import lazy

_UNITS = dict(
    pair.split("=")
    for pair in str.split(
        "femto=f pico=p nano=n micro=µ milli=m centi=c deci=d hecto=h kilo=k mega=M giga=G tera=T peta=P metre=m "
        "meter=m gram=g kilogram=kg second=s minute=min hour=h day=d ampere=A kelvin=K mole=mol candela=cd litre=L "
        "liter=L hertz=Hz newton=N pascal=Pa joule=J watt=W volt=V ohm=Ω siemens=S farad=F henry=H tesla=T coulomb=C "
        "gray=Gy sievert=Sv becquerel=Bq electronvolt=eV dalton=Da angstrom=Å decibel=dB tonne=t hectare=ha byte=B "
        r"radian=rad celsius=°C degreeCelsius=°C degree=° percent=\% per=/ squared=² cubed=³ um=µm us=µs ug=µg uL=µL"
    )
)
# What each command prints, and how many arguments it takes.
QUANTITIES = {
    **dict.fromkeys(("SI", "qty"), ("{} {}", 2)),
    **dict.fromkeys(("SIrange", "qtyrange"), ("{}–{} {}", 3)),
    **{"si": ("{}", 1), "unit": ("{}", 1), "numrange": ("{}–{}", 2), "ang": ("{}°", 1), "ding": ("", 1)},
}
_COMMAND = lazy(
    rf"\\({'|'.join(QUANTITIES)})(?:\[[^\[\]]{{0,99}}\])?((?:\{{(?:[^{{}}]|\{{[^{{}}]*+\}}){{0,99}}+\}}){{1,3}})"
)
_ARGUMENT = lazy(r"\{((?:[^{}]|\{[^{}]*+\})*+)\}")
_UNIT = lazy(r"\\([A-Za-z]++) *+")
_POWER_FIRST = lazy(r"\\(square|cubic)\b((?: ?\\(?!per\b)[A-Za-z]++){1,2})")
# Unicode's dingbats follow the font's order, but for those that it already had elsewhere.
_DINGBATS = {
    **{code: chr(0x2700 + code - (32 if code < 127 else 64)) for code in (*range(33, 127), *range(161, 255))},
    **dict(zip((37, 42, 43, 72, 108, 110, 115, 116, 117, 119, 213, 214, 215), "☎☛☞★●■▲▼◆◗→↔↕", strict=True)),
    **dict(enumerate("♣♦♥♠①②③④⑤⑥⑦⑧⑨⑩", 168)),
}


def expand_packages(latex: str) -> str:
    """Rewrite these commands as plain LaTeX: \\SI{5}{\\micro\\metre} prints "5 µm"."""
    return _COMMAND.sub(_expand_command, latex)


def _expand_command(match: re.Match[str]) -> str:
    (layout, count), arguments = QUANTITIES[match[1]], _ARGUMENT.findall(match[2])
    if len(arguments) != count:
        return match[0]
    if match[1] == "ding":
        return _DINGBATS.get(int(arguments[0]), "") if arguments[0].isdecimal() and len(arguments[0]) < 4 else ""
    text = layout.format(*arguments[:-1], _POWER_FIRST.sub(_move_power, arguments[-1]))
    text = _UNIT.sub(lambda unit: _UNITS.get(unit[1], unit[0]), text)
    return rf"\ensuremath{{{text}}}"


def _move_power(match: re.Match[str]) -> str:
    return match[2].lstrip() + ("²" if match[1] == "square" else "³")
