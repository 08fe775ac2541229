"""Finds the package's regular expressions, and texts on which one takes more than linear time."""

import ast
import importlib
import re
import time
from collections import defaultdict
from itertools import product
from pathlib import Path
from re import _compiler, _parser

import ecrf
from tests.fuzz.guard import TooSlow, cpu_limit

# Calls that go through the whole text cost the same as `sub`.
METHODS = {"match": "match", "fullmatch": "fullmatch", "search": "search"}
METHODS |= dict.fromkeys(("sub", "subn", "split", "findall", "finditer"), "findall")
ALPHABET = "a A1.\n,-_é\u0301(<\t"
REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT, _parser.POSSESSIVE_REPEAT)
ATOMS = (_parser.LITERAL, _parser.NOT_LITERAL, _parser.IN, _parser.ANY)
SHORT, LONG = 400, 48_000


def package_patterns(computed):
    """{(pattern, method): place} for the patterns that modules hold, and those that they hand to `re` or `lazy`.

    Where a pattern is made from a local variable, `computed` must give an expression for its values.
    """
    root = Path(ecrf.__file__).parent
    trees = {}
    for path in sorted(root.rglob("*.py")):
        if path.name != "__main__.py" and path != root / "text" / "patterns.py":
            name = ".".join(path.relative_to(root.parent).with_suffix("").parts).removesuffix(".__init__")
            trees[name] = ast.parse(path.read_text(encoding="utf-8"))
    found = {}
    calls = defaultdict(set)  # by pattern; one that is handed on may be called in any way
    places = {}
    for name, tree in trees.items():
        space = vars(importlib.import_module(name))
        held = {key: patterns for key, value in space.items() if (patterns := list(_patterns_in(value)))}
        parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        for key, patterns in held.items():
            for pattern in patterns:
                places.setdefault(pattern, f"{name}.{key}")
        for node, parent in parents.items():
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                parent = parents[parent] if isinstance(parent, ast.IfExp) else parent
                for pattern in held.get(node.id, ()):
                    attribute = getattr(parent, "attr", None)
                    if attribute != "pattern":
                        calls[pattern].add(METHODS.get(attribute, "findall"))
            elif isinstance(node, ast.Call) and (method := _method_of(node, parents)):
                argument = ast.unparse(node.args[0])
                flags = [one for one in (*node.args[1:], *node.keywords) if ast.unparse(one).count("re.")]
                flags = [ast.unparse(one).removeprefix("flags=") for one in flags]
                flags = sum(eval(one) for one in flags if re.fullmatch(r"(re\.[A-Z]+[ |]*)+", one))
                names = {one.id for one in ast.walk(node.args[0]) if isinstance(one, ast.Name)}
                loops = [
                    f"for {key} in {values}" for (at, key), values in computed.items() if at == name and key in names
                ]
                try:
                    sources = eval(f"[{argument} {' '.join(loops)}]", dict(space))
                except NameError as error:
                    raise NameError(
                        f"{name}:{node.lineno}: list the values of the variables in `{argument}`"
                    ) from error
                for source in sources:
                    found[re.compile(source, flags), method] = f"{name}:{node.lineno}"
    for pattern, place in places.items():
        found |= {(pattern, method): place for method in calls[pattern] or ["findall"]}
    return found


def _patterns_in(value, depth=3):
    if isinstance(value, re.Pattern) or (type(value).__module__ == "ecrf.text.patterns" and hasattr(value, "pattern")):
        yield re.compile(value.pattern, value.flags)
    elif isinstance(getattr(value, "__dict__", None), dict) and type(value).__module__.startswith("ecrf") and depth:
        yield from _patterns_in(vars(value), depth)
    elif type(value).__name__ in ("builtin_method", "builtin_function_or_method"):
        yield from _patterns_in(value.__self__, 0)
    elif isinstance(value, dict | tuple | list) and depth:
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _patterns_in(item, depth - 1)


def _method_of(call, parents):
    """How a call uses the pattern that it is given; None if it takes none, or makes one that a module holds."""
    match call.func:
        case ast.Attribute(ast.Name("re"), attribute):
            called = f"re.{attribute}"
        case _:
            called = getattr(call.func, "id", "")
    if called not in ("lazy", "re.compile"):
        return METHODS.get(called[3:]) if called.startswith("re.") else None
    above = call
    while above in parents and not isinstance(above, ast.FunctionDef | ast.Lambda | ast.ClassDef):
        above = parents[above]
    return None if isinstance(above, ast.Module) else METHODS.get(getattr(parents[call], "attr", None), "findall")


def pumps(pattern, width):
    """(head, unit) of texts that reach a repeat of `pattern`, and then go round it or start again.

    `width` is how many ways are tried of matching each part.
    """
    tree = _parser.parse(pattern.pattern, pattern.flags)
    letters = _letters(tree, pattern)
    found = {}

    def spread(heads, tails):
        pairs = sorted(product(range(len(heads)), range(len(tails))), key=sum)
        return list(dict.fromkeys(heads[i] + tails[j] for i, j in pairs))[:width]

    def texts(nodes, before):
        own = [""]
        for operation, value in nodes:
            heads = spread(before, own)
            if operation in ATOMS:
                options = letters[repr((operation, value))]
            else:
                inner = [texts(child, heads) for child in _children(operation, value)]
                options = [one[at] for at in range(width) for one in inner if at < len(one)]
            if operation in REPEATS:
                units = [one for one in options if one]
                if value[1] > 200:
                    units += [a + b for a, b in product(units[:width // 2], repeat=2) if a != b]  # fmt: skip
                    for head, unit in product(heads, units):
                        found.update(dict.fromkeys([(head, unit), ("", head + unit), ("", head or unit)]))
                options = [one * value[0] for one in options[:1]] + [one * max(1, value[0]) for one in options]
            elif operation in (_parser.ASSERT, _parser.ASSERT_NOT):
                options = [""] + (options if operation is _parser.ASSERT and value[0] < 0 else [])
            own = spread(own, options or [""])
        return own

    whole = texts(tree, [""])
    return [*found, *(("", text) for text in whole if text and found)]


def _children(operation, value):
    if operation is _parser.BRANCH:
        return value[1]
    parts = value if isinstance(value, tuple) else [value]
    return [part for part in parts if isinstance(part, _parser.SubPattern)]


def _atoms(nodes):
    for operation, value in nodes:
        if operation in ATOMS:
            yield operation, value
        else:
            for child in _children(operation, value):
                yield from _atoms(child)


def _letters(tree, pattern):
    """For each atom, a character of each sort that it matches. Those that many classes share come first."""
    atoms = {repr(atom): atom for atom in _atoms(tree)}
    codes = list(map(ord, ALPHABET))
    for operation, value in atoms.values():
        items = value if operation is _parser.IN else [(operation, value)]
        codes += [item[0] if isinstance(item, tuple) else item for _, item in items if type(item) in (int, tuple)]
    tests = {key: _compiler.compile(_parser.SubPattern(tree.state, [atom])) for key, atom in atoms.items()}
    sorts = {}
    for character in map(chr, dict.fromkeys(codes)):
        keys = frozenset(key for key, test in tests.items() if test.match(character))
        sorts.setdefault((keys, character == "\n", character.isalnum()), character)  # as ^, $ and \b see it
    ranked = sorted(sorts, key=lambda sort: -sum(atoms[key][0] is not _parser.LITERAL for key in sort[0]))
    return {key: [sorts[sort] for sort in ranked if key in sort[0]] for key in atoms}


def slow_text(pattern, method, width=4, length=LONG):
    """(head, unit, tail) of a text on which the time grows faster than the length, or None."""
    call = getattr(pattern, method)

    def seconds(head, unit, tail, size):
        text = head + unit * (size // len(unit) + 1) + tail
        text = text.encode("latin-1", "replace") if isinstance(pattern.pattern, bytes) else text
        start = time.thread_time()
        call(text)
        return time.thread_time() - start

    candidates = pumps(pattern, width)
    for (head, unit), tail in product(candidates, ("\0", "\n\0a", "")[: width // 2]):
        try:
            # Linear work seldom takes this long. Only such suspects get the longer trial.
            with cpu_limit(0.5):
                if seconds(head, unit, tail, SHORT * width) < 0.0001 * width:
                    continue
                least = min(seconds(head, unit, tail, length // 16) for _ in range(3))
            # Linear work takes 16 times as long, and quadratic work 256 times.
            for _ in range(3):
                try:
                    with cpu_limit(min(0.02 + 64 * least, 2)):
                        seconds(head, unit, tail, length)
                    break
                except TooSlow:
                    continue
            else:
                return head, unit, tail
        except TooSlow:
            return head, unit, tail
    return None
