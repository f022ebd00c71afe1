"""Reads the declarations of the public headers, and lays out lines of C#.

It reads the small part of C that the headers use, and stops at anything else.
"""
import html
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HEADERS = Path(__file__).resolve().parent.parent.parent / "include" / "cas"
WIDTH = 120

SCALARS = {
    "void": "void", "uint8_t": "byte", "int32_t": "int", "uint32_t": "uint", "int64_t": "long", "uint64_t": "ulong",
    "size_t": "UIntPtr", "float": "float", "double": "double",
}
KEYWORDS = {"as", "base", "checked", "event", "fixed", "in", "internal", "is", "lock", "object", "out", "override",
            "params", "ref", "string"}

BEFORE = r"(?:/\*\*(?!<)(?P<before>(?:(?!\*/).)*)\*/\s*)?"
AFTER = r"(?:\s*/\*\*<(?P<after>.*?)\*/)?"
SIGNATURE = r" (?P<result>[\w *]+?)\b(?P<name>\w+)\((?P<list>[^)]*)\);"
DECLARATIONS = {
    "constant": r"#define (?P<name>CAS_\w+) +\(?(?P<value>-?\d[\w.+-]*)\)?",
    "enum": r"typedef enum (?P<name>\w+) \{(?P<list>.*?)\n\} \w+;",
    "struct": r"typedef struct (?P<name>\w+) \{(?P<list>.*?)\n\} \w+;",
    "handle": r"typedef struct (?P<name>\w+) \w+;",
    "callback": "typedef" + SIGNATURE,
    "function": "CAS_API" + SIGNATURE,
    "nothing": r'#(?!define CAS_(?!API)\w+ )[^\n]*|extern "C" \{|\}|//[^\n]*',
}
ENUMERATOR = r"(?P<name>\w+) = (?P<value>-?\w+),?"
FIELD = r"(?P<variable>[\w *]+?)(?:\[(?P<length>\d+)\])?;"


class Variable(NamedTuple):
    """A field, parameter or result."""
    name: str
    base: str
    pointers: int
    const: bool

    @property
    def plural(self) -> bool:
        return re.search("[^sui]s$", self.name) is not None


class Declaration(NamedTuple):
    kind: str
    match: re.Match[str]


def scan(text: str, patterns: dict[str, str]) -> Iterator[Declaration]:
    """Cuts a text into declarations with their comments, and leaves nothing out."""
    text = text.strip()
    while text:
        for kind, pattern in patterns.items():
            if match := re.match(f"{BEFORE}(?:{pattern}){AFTER}", text, re.DOTALL):
                yield Declaration(kind, match)
                text = text[match.end():].lstrip()
                break
        else:
            sys.exit(f"The C# generator cannot read this:\n{text[:300]}")


def read_headers(*left_out: str) -> list[Declaration]:
    return [declaration for path in sorted(HEADERS.glob("*.h")) if path.name not in left_out
            for declaration in scan(path.read_text(encoding="utf-8"), DECLARATIONS) if declaration.kind != "nothing"]


def variable(text: str) -> Variable:
    words = re.findall(r"\w+", text)
    base, name = [word for word in words if word != "const"]
    return Variable("@" + name if name in KEYWORDS else name, base, text.count("*"), "const" in words)


def parameters(function: re.Match[str]) -> list[Variable]:
    return [variable(part) for part in function["list"].split(",") if part != "void"]


def wrap(text: str, first: str = "", rest: str = "    ") -> list[str]:
    return textwrap.wrap(text, WIDTH - 8, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


def comment(match: re.Match[str]) -> str:
    return " ".join(re.sub(r"\n\s*\*", " ", match["after"] or match["before"] or "").split())


def summary(text: str) -> list[str]:
    text = re.sub("`(.*?)`", r"<c>\1</c>", html.escape(text.replace("::", ""), quote=False))
    return wrap(f"<summary>{text}</summary>", "/// ", "/// ") if text else []


def signature(start: str, items: list[str], end: str = ";") -> list[str]:
    """Breaks lines between parameters only."""
    unbroken = ", ".join(item.replace(" ", "\0") for item in items)
    return [line.replace("\0", " ") for line in wrap(f"{start}({unbroken}){end}")]


def block(head: list[str], body: list[str]) -> list[str]:
    return [*head, "{", *("    " + line for line in body), "}"]


def indented(blocks: list[list[str]], depth: int) -> str:
    return "\n".join("".join(f"{'    ' * depth}{line}\n" for line in lines) for lines in blocks)
