"""The names in a formula's code: the columns they mean, and how they read."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field

import numpy as np

_QUOTED = re.compile(
    r"""\bQ\(\s*(?:"([^"]*)"|'([^']*)')\s*\)|`([^`]*)`|("[^"]*"|'[^']*')"""
)
_NAME = re.compile(
    rf"{_QUOTED.pattern}|(?<![\w.])[^\W\d²³][^\W²³]*\b(?!\()|(?<![\w.])[^\W\d²³][^\W²³]*(?=[²³])"
)
_LEVEL = re.compile(r"(.+?)(?:\[T\.(.*)\]|::(.*))")
_POWERS = {"2": "²", "3": "³"}


def _requoted(code: str, write: Callable[[str], str]) -> str:
    """
    Rewrite each name that stands in `Q()` or in backticks.
    """
    return _QUOTED.sub(lambda m: m[4] or write(m[1] or m[2] or m[3] or ""), code)


def syntax_tree(code: str) -> ast.expr:
    """
    A name that is also called, as in `C(C)`, is a column where it is not.
    """
    tree = ast.parse(_requoted(code, "Q({!r})".format).strip(), mode="eval").body
    functions = called_names(tree)
    calls = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}

    class Quoter(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            if node.id not in functions or id(node) in calls:
                return node
            quoted = ast.Call(ast.Name("Q", ast.Load()), [ast.Constant(node.id)], [])
            return ast.fix_missing_locations(ast.copy_location(quoted, node))

    return Quoter().visit(tree)


def called_names(tree: ast.AST) -> set[str]:
    calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    return {function.id for function in calls if isinstance(function, ast.Name)}


def columns_named(code: str, columns: Container[str]) -> list[str]:
    """
    The data's columns that some code refers to.

    >>> columns_named("log(a) + Q('b c') + d.log", ["a", "b c", "log"])
    ['a', 'b c']
    """
    if code in columns:
        return [code]
    try:
        tree = syntax_tree(code)
    except SyntaxError:
        return []
    functions = called_names(tree)
    nodes = sorted(
        (node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.Call)),
        key=lambda node: node.col_offset,
    )
    names = (_name(node) for node in nodes if getattr(node, "id", "") not in functions)
    return list(dict.fromkeys(n for n in names if n is not None and n in columns))


def _name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name) | ast.Call(ast.Name("Q"), [ast.Constant(str(name))]):
            return name
    return None


def factor_argument(code: str) -> str | None:
    """
    What some code declares to be a factor.

    >>> factor_argument("C(cyl, Treatment(6))"), factor_argument("np.log(x)")
    ('cyl', None)
    """
    try:
        tree = syntax_tree(code)
    except (SyntaxError, ValueError):
        return None
    match tree:
        case ast.Call(ast.Name("C" | "factor" | "i"), [first, *_]):
            return _name(first) or ast.unparse(first)
    return None


def factors_of(name: str) -> list[str]:
    """
    >>> factors_of("C(g)[T.a:b]:x")
    ['C(g)[T.a:b]', 'x']
    """
    parts = re.split(r"(?<!:):(?!:)(?![^\[(]*[\])])", name)
    return parts if all(parts) else [name]


def columns_in_coefficient(name: str, columns: Container[str]) -> list[str]:
    """
    >>> columns_in_coefficient("C(g)[T.6]:x", ["g", "x"])
    ['g', 'x']
    """
    codes = (
        level[1] if (level := _LEVEL.fullmatch(f)) else f for f in factors_of(name)
    )
    return [column for code in codes for column in columns_named(code, columns)]


def canonical(name: str) -> str:
    """
    One spelling for what different formula libraries call the same thing.

    >>> canonical("I(hp ** 2)"), canonical("factor(`a b`)"), canonical("Q('x')")
    ('hp**2', 'C(ab)', 'x')
    """
    name = re.sub(r"\s", "", _requoted(name, str))
    name = name.replace("factor(", "C(").replace('"', "'")
    return ":".join(sorted(re.sub(r"^I\((.*)\)$", r"\1", name).split(":")))


@dataclass(frozen=True)
class Naming:
    """
    From a term or coefficient to what the reader sees. A column's name is no code.

    >>> PLAIN("np.log(wt)"), PLAIN("I(hp ** 2)"), PLAIN("C(cyl)[T.6]:am")
    ('log(wt)', 'hp²', 'cyl = 6 \u00d7 am')
    >>> Naming(dictionary={"wt": "Weight"})("np.log(wt)")
    'log(Weight)'
    """

    columns: Container[str] = ()
    dictionary: Mapping[str, str] = field(default_factory=dict)

    def __call__(self, name: str) -> str:
        if name in self.dictionary or name in self.columns:
            return self.level(name)
        if len(parts := factors_of(name)) > 1:
            return " \u00d7 ".join(map(self, parts))
        if level := _LEVEL.fullmatch(name):
            return f"{self(level[1])} = {self.level(level[2] or level[3] or '')}"
        if (argument := factor_argument(name)) is not None:
            return self(argument)
        name = re.sub(r"^I\((.*)\)$", r"\1", name)
        name = re.sub(r"\s*\*\*\s*([23])(?![\d.])", lambda m: _POWERS[m[1]], name)
        name = re.sub(r"\b(np|numpy|pd)\.(?=\w+\()", "", name)
        return _NAME.sub(
            lambda m: m[4] or self.level(m[1] or m[2] or m[3] or m[0]), name
        )

    def level(self, text: str) -> str:
        return self.dictionary.get(text, text)


PLAIN = Naming()


def short_numbers(numbers: np.ndarray) -> list[str]:
    """
    Three significant digits, or as many as tell the numbers apart.

    >>> short_numbers(np.array([0.12345, 5930.2]))
    ['0.123', '5930']
    >>> short_numbers(np.array([1.001, 1.002]))
    ['1.001', '1.002']
    """
    for digits in range(3, 18):
        texts = [
            np.format_float_positional(
                number,
                max(digits, len(f"{abs(number):.0f}")),
                fractional=False,
                trim="-",
            ).replace("-", "\u2212")
            for number in numbers
        ]
        if len(set(texts)) == len(texts):
            break
    return texts
