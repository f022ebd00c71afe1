#!/usr/bin/env python3
"""Writes the raw C# layer from the public headers. With --check, it only says whether the files are current.

It reads the small part of C that the headers use, and stops at anything else. A pointer parameter whose name is a
plural is an array. Any other is `ref` if it is const, and `out` if it is not.
"""
import argparse
import html
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
HEADERS = HERE.parent.parent / "include" / "cas"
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

RAW_FILE = """\
// Written by generate.py from the C headers. Do not edit it.
//
// All of libcas for C#, under the C names. This file and the shared library are enough: write `using static Cas;`.
//
// - An object, such as a world or a crowd, is an IntPtr, which the game destroys.
// - A cas_error or an array may be null wherever C allows it. In place of a null def or host, pass one from its _init
//   function, and in place of a null filter, one with the mask CAS_ALL_BITS.
// - A pointer in a struct is an IntPtr. Pin an array with GCHandle for the length of the call. For a callback, use
//   Marshal.GetFunctionPointerForDelegate, and keep the delegate alive for as long as libcas may call it.
using System;
using System.Runtime.InteropServices;

public static partial class Cas
{
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
    internal const string Library = "__Internal";
#else
    internal const string Library = "cas";
#endif
    internal const CallingConvention Cdecl = CallingConvention.Cdecl;

    /// <summary>What C writes as sizeof.</summary>
    public static UIntPtr SizeOf<T>() where T : struct => (UIntPtr)Marshal.SizeOf<T>();

    /// <summary>Throws unless a call has succeeded.</summary>
    public static void Check(cas_status status)
    {
        if (status != cas_status.CAS_OK)
        {
            throw new InvalidOperationException("libcas: " + Marshal.PtrToStringAnsi(cas_status_text(status)));
        }
    }

"""
IMPORT = "[DllImport(Library, CallingConvention = Cdecl)]"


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
            sys.exit(f"generate.py cannot translate this:\n{text[:300]}")


def variable(text: str) -> Variable:
    words = re.findall(r"\w+", text)
    base, name = [word for word in words if word != "const"]
    return Variable("@" + name if name in KEYWORDS else name, base, text.count("*"), "const" in words)


def parameters(function: re.Match[str]) -> list[Variable]:
    return [variable(part) for part in function["list"].split(",") if part != "void"]


def wrap(text: str, first: str = "", rest: str = "    ") -> list[str]:
    return textwrap.wrap(text, WIDTH - 8, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


def summary(match: re.Match[str]) -> list[str]:
    words = re.sub(r"\n\s*\*", " ", match["after"] or match["before"] or "").replace("::", "").split()
    text = re.sub("`(.*?)`", r"<c>\1</c>", html.escape(" ".join(words), quote=False))
    return wrap(f"<summary>{text}</summary>", "/// ", "/// ") if text else []


def signature(start: str, items: list[str]) -> list[str]:
    """Breaks lines between parameters only."""
    unbroken = ", ".join(item.replace(" ", "\0") for item in items)
    return [line.replace("\0", " ") for line in wrap(f"{start}({unbroken});")]


def block(head: list[str], body: list[str]) -> list[str]:
    return [*head, "{", *("    " + line for line in body), "}"]


class Translator:
    """Has a method for each kind of declaration, which returns its lines of C#."""

    def __init__(self, declarations: list[Declaration]) -> None:
        self.structs = {match["name"] for kind, match in declarations if kind == "struct"}
        self.values = SCALARS | {name: name for name in self.structs | {"cas_status"}}

    def plain(self, item: Variable) -> str:
        return "IntPtr" if item.pointers else self.values[item.base]

    def marshalled(self, item: Variable, function: str) -> str:
        """The type of a function's parameter."""
        direction = "" if item.const else "[Out] "
        if item.pointers == 2:
            return "IntPtr[]" if item.plural else "out IntPtr"
        if item.base == "char":
            return "string"
        if item.pointers == 0 or item.base not in self.values or item.name.endswith("context"):
            return self.plain(item)
        if item.base == "cas_error":
            return "[In, Out] cas_error"
        if item.base == "void":
            return direction + "byte[]"
        if item.plural:
            return f"{direction}{self.values[item.base]}[]"
        changed_in_place = function.startswith(item.base + "_set_")
        return ("ref " if item.const or changed_in_place else "out ") + self.values[item.base]

    def constant(self, match: re.Match[str]) -> list[str]:
        value = match["value"]
        kind = "uint" if value.endswith("u") else "float" if value.endswith("f") and "x" not in value else "int"
        return [*summary(match), f"public const {kind} {match['name']} = {value};"]

    def enum(self, match: re.Match[str]) -> list[str]:
        """Fields and parameters are plain integers in C, so only the status is an enum in C#."""
        items = [item for _, item in scan(match["list"], {"enumerator": ENUMERATOR})]
        if match["name"] == "cas_status":
            body = [line for item in items for line in (*summary(item), f"{item['name']} = {item['value']},")]
            return block([*summary(match), "public enum cas_status"], body)
        kind = "uint" if match["name"].endswith(("_flags", "_rays")) else "int"
        return [f"// {match['name']}", *(line for item in items for line in (
            *summary(item), f"public const {kind} {item['name']} = {item['value']};"))]

    def field(self, match: re.Match[str]) -> list[str]:
        item = variable(match["variable"])
        if not match["length"]:
            return [*summary(match), f"public {self.plain(item)} {item.name};"]
        if item.base != "char":
            sys.exit(f"generate.py: the array {item.name} would keep its struct from being blittable")
        return [*summary(match),
                f"[MarshalAs(UnmanagedType.ByValTStr, SizeConst = {match['length']})] public string {item.name};"]

    def struct(self, match: re.Match[str]) -> list[str]:
        head = [f"public partial struct {match['name']}"]
        if match["name"] == "cas_error":
            head = ["[StructLayout(LayoutKind.Sequential)]", "public sealed class cas_error"]
        fields = [line for _, item in scan(match["list"], {"field": FIELD}) for line in self.field(item)]
        return block([*summary(match), *head], fields)

    def callback(self, match: re.Match[str]) -> list[str]:
        """The marshaller cannot know the length of an array that comes from C, so that stays a pointer."""
        items = [f"ref {item.base} {item.name}" if item.pointers and item.base in self.structs and not item.plural
                 else f"{self.plain(item)} {item.name}" for item in parameters(match)]
        result = self.plain(variable(match["result"] + match["name"]))
        return [*summary(match), "[UnmanagedFunctionPointer(Cdecl)]",
                *signature(f"public delegate {result} {match['name']}", items)]

    def function(self, match: re.Match[str]) -> list[str]:
        name = match["name"]
        items = [f"{self.marshalled(item, name)} {item.name}" for item in parameters(match)]
        if {"int count", "int capacity"} & set(items) and not any("[]" in item for item in items):
            sys.exit(f"generate.py: {name} takes a count, so the name of its array must be a plural")
        result = self.plain(variable(match["result"] + name))
        return [*summary(match), IMPORT, *signature(f"public static extern {result} {name}", items)]


def indented(blocks: list[list[str]], depth: int) -> str:
    return "\n".join("".join(f"{'    ' * depth}{line}\n" for line in lines) for lines in blocks)


def generate() -> dict[Path, str]:
    declarations = [declaration for path in sorted(HEADERS.glob("*.h"))
                    for declaration in scan(path.read_text(), DECLARATIONS)
                    if declaration.kind not in ("nothing", "handle")]
    translator = Translator(declarations)
    raw = [getattr(translator, kind)(match) for kind, match in declarations]
    return {HERE / "Cas.cs": RAW_FILE + indented(raw, 1) + "}\n"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    check = parser.parse_args().check
    for path, text in generate().items():
        if not check:
            path.write_text(text)
        elif path.read_text() != text:
            sys.exit(f"{path.name} does not match the headers: run src/csharp/generate.py")


if __name__ == "__main__":
    main()
