"""Guess the types of expressions from annotations, literals and well-known calls."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import libcst as cst

from buglab.mutation.nodes import callee, dotted, integer


@dataclass(frozen=True)
class Type:
    """A rough type: `list[int] | None` is `Type("list", (Type("int"),))`. No name means unknown."""

    name: str = ""
    arguments: tuple["Type", ...] = ()

    @property
    def is_number(self) -> bool:
        return self.name in {"int", "float", "Decimal", "Fraction"}

    @property
    def is_mapping(self) -> bool:
        return self.name in {"dict", "defaultdict", "Counter", "OrderedDict", "Mapping"}

    @property
    def item(self) -> "Type":
        """What iteration yields."""
        return self if self.name == "str" else self.argument(0)

    def argument(self, index: int) -> "Type":
        return self.arguments[index] if 0 <= index < len(self.arguments) else Type()

    def fits(self, other: "Type") -> bool:
        """Whether the two could be the same, given what is unknown."""
        if not self.name or not other.name:
            return True
        return self.name == other.name and all(map(Type.fits, self.arguments, other.arguments))


UNKNOWN, INT, FLOAT, STR, BOOL = Type(), Type("int"), Type("float"), Type("str"), Type("bool")

_RESULTS = {
    name: result
    for result, names in {
        INT: "len int ord ceil floor count index find rfind gcd isqrt bisect_left bisect_right",
        FLOAT: "float sqrt hypot log",
        STR: "str chr join strip lstrip rstrip lower upper casefold title zfill ljust rjust",
        BOOL: "bool any all isinstance startswith endswith isdigit isalpha isalnum",
        Type("list", (STR,)): "split rsplit splitlines",
        Type("tuple", (STR, STR, STR)): "partition rpartition",
        Type("tuple", (INT, INT)): "divmod",
        Type("range", (INT,)): "range",
    }.items()
    for name in names.split()
}
_LITERALS: dict[type[cst.CSTNode], Type] = {
    cst.Integer: INT,
    cst.Float: FLOAT,
    cst.SimpleString: STR,
    cst.FormattedString: STR,
    cst.ConcatenatedString: STR,
    cst.Comparison: BOOL,
    cst.ListComp: Type("list"),
    cst.Set: Type("set"),
    cst.SetComp: Type("set"),
    cst.Dict: Type("dict"),
    cst.DictComp: Type("dict"),
}


def annotated(node: cst.CSTNode | None, aliases: Mapping[str, Type]) -> Type:
    """The type that an annotation names."""
    match node:
        case cst.Annotation():
            return annotated(node.annotation, aliases)
        case cst.BinaryOperation() if dotted(node.right) == "None":
            return annotated(node.left, aliases)
        case cst.Subscript():
            inner = [e.slice.value for e in node.slice if isinstance(e.slice, cst.Index)]
            arguments = tuple(annotated(part, aliases) for part in inner)
            return Type(annotated(node.value, aliases).name, arguments)
    name = dotted(node).rpartition(".")[2]
    if name in {"List", "Dict", "Set", "Tuple"}:
        name = name.lower()
    return UNKNOWN if name in {"Any", "object"} else aliases.get(name, Type(name))


def inferred(node: cst.CSTNode, names: Mapping[str, Type], members: Mapping[str, Type]) -> Type:
    """The type of an expression; `members` types attributes and the results of functions."""

    def of(part: cst.CSTNode) -> Type:
        return inferred(part, names, members)

    if literal := _LITERALS.get(type(node)):
        return literal
    match node:
        case cst.Name():
            return BOOL if node.value in {"True", "False"} else names.get(node.value, UNKNOWN)
        case cst.Attribute():
            return members.get(node.attr.value, UNKNOWN)
        case cst.Call():
            owner = of(node.func.value) if isinstance(node.func, cst.Attribute) else UNKNOWN
            name = callee(node)
            arguments = [of(argument.value) for argument in node.args if not argument.keyword]
            return members.get(name) or _RESULTS.get(name) or _result(name, owner, arguments)
        case cst.Subscript():
            owner, part = of(node.value), node.slice[0].slice
            if not isinstance(part, cst.Index):
                return owner
            if owner.name == "tuple":
                return owner.argument(integer(part.value) or 0)
            return owner.argument(1) if owner.is_mapping else owner.item
        case cst.BinaryOperation():
            left, right = of(node.left), of(node.right)
            if left == INT and isinstance(node.operator, cst.Divide):
                return FLOAT
            return right if left in (INT, UNKNOWN) and right.name else left
        case cst.UnaryOperation():
            return BOOL if isinstance(node.operator, cst.Not) else of(node.expression)
        case cst.BooleanOperation():
            return of(node.right)
        case cst.IfExp():
            return of(node.body)
        case cst.List():
            return Type("list", tuple(of(element.value) for element in node.elements[:1]))
        case cst.Tuple():
            return Type("tuple", tuple(of(element.value) for element in node.elements))
    return UNKNOWN


def _result(name: str, owner: Type, arguments: list[Type]) -> Type:
    first = arguments[0] if arguments else UNKNOWN
    match name:
        case "list" | "sorted" | "reversed":
            return Type("list", (first.item,))
        case "set" | "frozenset" | "deque":
            return Type(name, (first.item,))
        case "dict" | "defaultdict" | "OrderedDict":
            return Type(name, first.arguments if first.is_mapping else ())
        case "Counter":
            return Type(name, (first.item, INT))
        case "enumerate":
            return Type("list", (Type("tuple", (INT, first.item)),))
        case "zip":
            return Type("list", (Type("tuple", tuple(part.item for part in arguments)),))
        case "items":
            return Type("list", (Type("tuple", (owner.argument(0), owner.argument(1))),))
        case "keys" | "values":
            return Type("list", (owner.argument(name == "values"),))
        case "get" | "pop" | "popleft" | "setdefault":
            return owner.argument(owner.is_mapping)
        case "min" | "max" | "sum" | "heappop":
            return first.item if len(arguments) == 1 else first
        case "abs":
            return first
        case "round":
            return INT if len(arguments) == 1 else first
        case "copy" | "replace":
            return owner
    return Type(name) if name[:1].isupper() else UNKNOWN


def unpacked(target: cst.CSTNode, value: Type) -> Iterator[tuple[str, Type]]:
    """The names that assigning a `value` to `target` binds."""
    if isinstance(target, cst.Name):
        yield target.value, value
    elif isinstance(target, cst.Tuple | cst.List):
        for index, element in enumerate(target.elements):
            part = value.argument(index) if value.name == "tuple" else value.item
            starred = isinstance(element, cst.StarredElement)
            yield from unpacked(element.value, Type("list") if starred else part)
