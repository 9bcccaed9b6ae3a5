#!/usr/bin/env python3
"""Compare the Python front end with CPython's `ast` on every .py file in a folder.

    tests/tools/python_oracle.py build/tests/python_outline FOLDER

Compared: definitions and calls with their first and last lines, the values of strings, and for
each name whether it is stored or loaded and which scope it belongs to.
"""
import ast
import subprocess
import sys
import warnings
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator, Optional

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
DIFFERENCES_SHOWN = 3


@dataclass
class Scope:
    node: ast.AST
    outer: Optional["Scope"] = None
    bound: dict[str, int] = field(default_factory=dict)  # the line on which each first is
    declared: dict[str, ast.AST] = field(default_factory=dict)  # by global or nonlocal

    def add(self, name: str, binding: ast.AST) -> None:
        self.bound.setdefault(name, last_line(binding))

    def shows(self, name: ast.Name, user: "Scope") -> bool:
        if name.id not in self.bound or name.id in self.declared:
            return False
        if not isinstance(self.node, ast.ClassDef) or isinstance(name.ctx, ast.Store):
            return True
        return user is self and name.lineno > self.bound[name.id]

    def owner_of(self, name: ast.Name) -> int:
        """The last line of the scope that holds `name`; zero for a global."""
        scope = self
        while scope.outer and not isinstance(scope.declared.get(name.id), ast.Global):
            if scope.shows(name, self):
                if isinstance(scope.node, COMPREHENSIONS):
                    return last_line(scope.node.generators[0].target)
                return last_line(scope.node)
            scope = scope.outer
        return 0


def last_line(node: ast.AST) -> int:
    return int(getattr(node, "end_lineno"))


class Outline:
    """The same facts as python_outline prints, from CPython's tree."""

    def __init__(self, module: ast.Module) -> None:
        self.facts: list[str] = []
        self.names: list[tuple[ast.Name, Scope]] = []
        self.visit(module, Scope(module))
        for name, scope in self.names:
            use = "store" if isinstance(name.ctx, ast.Store) else "load"
            self.facts.append(f"{use} {name.id} {name.lineno} {scope.owner_of(name)}")

    def visit(self, node: ast.AST, scope: Scope) -> None:
        self.facts.extend(facts_of(node))
        self.bind(node, scope)
        if isinstance(node, ast.pattern):
            for part in ast.walk(node):
                self.bind_without_name_node(part, scope)
            return
        opens = isinstance(node, (*FUNCTIONS, *COMPREHENSIONS, ast.ClassDef, ast.Lambda))
        inner = Scope(node, scope) if opens else scope
        for child, is_inside in children_of(node):
            self.visit(child, inner if is_inside else scope)

    def bind(self, node: ast.AST, scope: Scope) -> None:
        if isinstance(node, ast.NamedExpr):
            while scope.outer and isinstance(scope.node, COMPREHENSIONS):
                scope = scope.outer
            self.bind(node.target, scope)
        elif isinstance(node, ast.Name):
            self.names.append((node, scope))
            if isinstance(node.ctx, ast.Store):
                scope.add(node.id, node)
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            scope.declared.update(dict.fromkeys(node.names, node))
        else:
            self.bind_without_name_node(node, scope)

    @staticmethod
    def bind_without_name_node(node: ast.AST, scope: Scope) -> None:
        for attribute in ("asname", "name", "rest") + (("arg",) if type(node) is ast.arg else ()):
            name = getattr(node, attribute, None)
            if isinstance(name, str):
                scope.add(name.partition(".")[0], node)
                return


def children_of(node: ast.AST) -> Iterator[tuple[ast.AST, bool]]:
    """Each child, and whether it is evaluated inside the scope that `node` opens."""
    if isinstance(node, (*FUNCTIONS, ast.Lambda)):
        for part in ast.iter_child_nodes(node.args):
            yield part, isinstance(part, ast.arg)
            if isinstance(part, ast.arg) and part.annotation:
                yield part.annotation, False
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.arguments):
                yield child, isinstance(child, ast.stmt)
    elif isinstance(node, ast.Lambda):
        yield node.body, True
    elif isinstance(node, COMPREHENSIONS):
        first = node.generators[0]
        for child in (*ast.iter_child_nodes(node), *ast.iter_child_nodes(first)):
            if child is not first:
                yield child, child is not first.iter
    elif isinstance(node, ast.NamedExpr):
        yield node.value, True
    elif not isinstance(node, ast.arg):
        for child in ast.iter_child_nodes(node):
            if not (isinstance(node, ast.JoinedStr) and isinstance(child, ast.Constant)):
                yield child, True


def facts_of(node: ast.AST) -> Iterator[str]:
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        kind = "class" if isinstance(node, ast.ClassDef) else "def"
        first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        yield f"{kind} {node.name} {first} {node.end_lineno}"
    elif isinstance(node, ast.Call):
        name = getattr(node.func, "id", getattr(node.func, "attr", ""))
        yield f"call {name} {node.lineno} {node.end_lineno}"
    elif isinstance(node, ast.Constant) and isinstance(node.value, bytes):
        yield f"string {node.lineno} {node.value.hex()}"
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield f"string {node.lineno} {node.value.encode(errors='surrogatepass').hex()}"


def expected_facts(path: Path) -> Optional[Counter[str]]:
    """None if this CPython cannot parse the file."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return Counter(Outline(ast.parse(path.read_bytes())).facts)
    except (SyntaxError, ValueError, RecursionError):
        return None


def parsed_facts(program: str, paths: list[Path]) -> dict[str, Counter[str]]:
    listing = "".join(f"{path}\n" for path in paths)
    output = subprocess.run([program], input=listing, stdout=subprocess.PIPE, check=True,
                            encoding="utf-8", errors="surrogateescape").stdout
    outlines = (outline.splitlines() for outline in f"\n{output}".split("\nfile ")[1:])
    return {lines[0]: Counter(lines[1:]) for lines in outlines}


def main(program: str, folder: str) -> int:
    paths = sorted(path for path in Path(folder).rglob("*.py") if path.is_file())
    parsed = parsed_facts(program, paths)
    agreed: Counter[str] = Counter()
    differing: Counter[str] = Counter()
    refused = 0
    for path in paths:
        ours, theirs = parsed[str(path)], expected_facts(path)
        if theirs is None:
            refused += 1
            continue
        agreed.update(fact.split()[0] for fact in (ours & theirs).elements())
        for side, extra in (("only ours", ours - theirs), ("only CPython's", theirs - ours)):
            differing.update(fact.split()[0] for fact in extra.elements())
            for fact in list(extra)[:DIFFERENCES_SHOWN]:
                print(f"{path}: {side}: {fact:.100}")
    print(f"{len(paths)} files, of which CPython refuses {refused}")
    for kind in sorted(agreed | differing):
        print(f"{kind}: {agreed[kind]} agree, {differing[kind]} differ")
    return 1 if differing or not agreed else 0


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
