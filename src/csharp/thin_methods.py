"""Wraps one C call in a C# method.

| In C                                      | In C#                                               |
|-------------------------------------------|-----------------------------------------------------|
| The status and the cas_error              | An exception                                        |
| An array, with its `count` or `capacity`  | A span                                              |
| A pointer that is written                 | The result. With several, they are `out` parameters |
| A pointer whose comment allows null       | An optional parameter                               |
| The size of a struct                      | Nothing                                             |
"""
import re
import sys

from declarations import SCALARS, Variable, block, comment, parameters, signature, variable

# Parameters that are plain integers in C.
ENUMS = {"end": "CasRouteEnd", "flags": "CasCastFlags", "hits": "CasClassicRays", "order": "CasOrder",
         "refusal": "CasRefusal", "simd": "CasSimd", "vehicle": "CasVehicle"}
BOOLEANS = {"accepted", "blocked", "found", "overlap"}
BOOLEAN_RESULTS = {"cas_simd_supported"}


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.lstrip("@").split("_"))


def camel(name: str) -> str:
    return re.sub("_(.)", lambda letter: letter[1].upper(), name)


def csharp_type(c_type: str) -> str:
    return "byte" if c_type == "char" else SCALARS.get(c_type) or pascal(c_type)


def public_type(item: Variable) -> str:
    if item.base.endswith("int32_t"):
        return "bool" if item.name in BOOLEANS else ENUMS.get(item.name, csharp_type(item.base))
    return csharp_type(item.base)


class Method:
    """Collects the parts of a method, a parameter at a time."""

    def __init__(self, match: re.Match[str], owner: str, handles: set[str]) -> None:
        self.match, self.owner, self.handles = match, owner, handles
        self.items = parameters(match)
        self.static = not (self.items and self.items[0].base == owner and self.items[0].pointers)
        self.required: list[str] = []
        self.optional: list[str] = []
        self.setup: list[str] = []
        self.pins: list[str] = []
        self.results: list[Variable] = []
        self.arguments = [self.argument(at, item) for at, item in enumerate(self.items)]

    def refuse(self, item: Variable) -> SystemExit:
        return SystemExit(f"The thin C# layer has no rule for `{item.name}` of {self.match['name']}. Wrap that call in "
                          "src/csharp/LibCas, and name it in IN_LIBCAS_FOLDER of thin_layer.py.")

    def may_be_null(self, item: Variable) -> bool:
        pattern = r"[Nn]ull `{0}`|`{0}`( and `\w+`)? may be null|is null, `{0}`".format(item.name)
        return item.name in ("filter", "body") or re.search(pattern, comment(self.match)) is not None

    def argument(self, at: int, item: Variable) -> str:
        """Returns what to pass to C."""
        if at == 0 and not self.static:
            return self.receiver()
        if item.base in self.handles or item.base in ("void", "char") or item.pointers > 1:
            raise self.refuse(item)
        if item.base == "cas_error":
            self.setup.append("CasError error = default;")
            return "&error"
        if not item.pointers:
            return self.value(at, item)
        if item.plural:
            return self.span(at, item)
        if item.const:
            return self.reference(item)
        self.results.append(item)
        self.setup.append(f"{csharp_type(item.base)} {camel(item.name)}Value = default;")
        return f"&{camel(item.name)}Value"

    def receiver(self) -> str:
        if self.owner in self.handles:
            return "Handle"
        self.pins.append(f"fixed ({pascal(self.owner)}* self = &this)")
        return "self"

    def last_span(self, at: int) -> Variable | None:
        return next((item for item in reversed(self.items[:at]) if item.pointers and item.plural), None)

    def counted_span(self) -> Variable | None:
        """The first span, if the call takes a count. The other spans must be as long."""
        counted = any(item.name == "count" and not item.pointers for item in self.items)
        return next((item for item in self.items if counted and item.pointers and item.plural), None)

    def value(self, at: int, item: Variable) -> str:
        if item.base == "size_t":
            return f"(UIntPtr)sizeof({csharp_type(self.items[at - 1].base)})"
        if item.name in ("count", "capacity"):
            span = self.counted_span() if item.name == "count" else self.last_span(at)
            if not span:
                raise self.refuse(item)
            return f"{camel(span.name)}.Length"
        self.required.append(f"{public_type(item)} {camel(item.name)}")
        return f"({csharp_type(item.base)})" * (public_type(item) != csharp_type(item.base)) + camel(item.name)

    def span(self, at: int, item: Variable) -> str:
        name, kind, first = camel(item.name), csharp_type(item.base), self.counted_span()
        has_capacity = any(later.name == "capacity" and self.last_span(place) == item
                           for place, later in enumerate(self.items))
        if not first and not has_capacity:
            raise self.refuse(item)
        optional = self.may_be_null(item)
        declaration = f"{'ReadOnly' * item.const}Span<{kind}> {name}"
        (self.optional if optional else self.required).append(declaration + " = default" * optional)
        if first and first != item and not has_capacity:
            check = f"Spans.Require({name}.Length, {camel(first.name)}.Length, nameof({name}));"
            self.setup.append(f"if (!{name}.IsEmpty) " * optional + check)
        self.pins.append(f"fixed ({kind}* {name}Pointer = {name})")
        return f"{name}Pointer"

    def reference(self, item: Variable) -> str:
        name, kind = camel(item.name), csharp_type(item.base)
        if not self.may_be_null(item):
            self.required.append(f"{kind} {name}")
            return f"&{name}"
        self.optional.append(f"{kind}? {name} = null")
        self.setup.append(f"{kind} {name}Value = {name}.GetValueOrDefault();")
        return f"{name}.HasValue ? &{name}Value : null"

    def lines(self, name: str) -> list[str]:
        call = f"Native.{self.match['name']}({', '.join(self.arguments)})"
        kind = csharp_type(variable(self.match["result"] + name).base)
        ending = []
        if kind == "CasStatus":
            check = "Check" if self.owner in self.handles else "CasException.ThrowIfFailed"
            call, kind = f"{check}({call}{', &error' * ('&error' in self.arguments)});", "void"
        elif self.results or kind == "void":
            sys.exit(f"The thin C# layer expects {self.match['name']} to return a status")
        elif self.match["name"] in BOOLEAN_RESULTS:
            call, kind = f"return {call} != 0;", "bool"
        else:
            call = f"return {call};"
        for item in self.results:
            public, value = public_type(item), f"{camel(item.name)}Value"
            value = f"{value} != 0" if public == "bool" else f"({public}){value}" if item.name in ENUMS else value
            if len(self.results) == 1 or (public == "bool" and item == self.results[-1]):
                kind = public
                ending.append(f"return {value};")
            else:
                self.required.append(f"out {public} {camel(item.name)}")
                ending.append(f"{camel(item.name)} = {value};")
        head = signature(f"public {'static ' * self.static}{kind} {name}", self.required + self.optional, "")
        return block(head, [*self.setup, *(block(self.pins, [call]) if self.pins else [call]), *ending])
