"""Rewrites of source files that keep their meaning.

A transform takes every version of every file of a case, and returns a function from path and
bytes to bytes. That function depends on nothing else, so base and head are rewritten alike.
"""
import ast
import functools
import re

CPP_SUFFIXES = (".cpp", ".cc", ".h", ".hpp", ".su", ".suh", ".cu", ".cuh")
CPP_LITERAL = r'R"(?P<mark>\w*)\(.*?\)(?P=mark)"|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\''
CPP_PIECE = re.compile(
    rf"(?P<kept>//[^\n]*|/\*.*?\*/|^[ \t]*#(?:\\\r?\n|[^\n])*|{CPP_LITERAL})|(?P<word>\w+)|.",
    re.S | re.M)
PYTHON_PIECE = re.compile(
    r'(?P<kept>#[^\n]*|""".*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\')|\w+|.',
    re.S)
CPP_LOCAL = re.compile(r"^ +(?:for \()?(?:const |constexpr )?[\w:]+(?:<.*>)?[&*]? (\w+) = ", re.M)
RENAMED = "{}_v2"


def pieces_of(path, text):
    return list((PYTHON_PIECE if path.endswith(".py") else CPP_PIECE).finditer(text))


def is_source(path):
    return path.endswith((".py", *CPP_SUFFIXES))


def python_locals(function):
    """The names that a function binds and that can be renamed by their name nodes alone."""
    bound, fixed = set(), set()
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            bound.add(node.id)
        elif isinstance(node, ast.arg):
            fixed.add(node.arg)
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            fixed.update(node.names)
        elif isinstance(node, (ast.JoinedStr, ast.ClassDef)):
            fixed.update(each.id for each in ast.walk(node) if isinstance(each, ast.Name))
    return bound - fixed - {"_"}


@functools.cache
def rename_python_locals(content):
    module = ast.parse(content)
    bodies = [module.body, *(node.body for node in module.body if isinstance(node, ast.ClassDef))]
    places = []
    for function in (node for body in bodies for node in body if isinstance(node, ast.FunctionDef)):
        names = python_locals(function)
        places += [node for statement in function.body for node in ast.walk(statement)
                   if isinstance(node, ast.Name) and node.id in names]
    lines = content.split(b"\n")
    for node in sorted(places, key=lambda node: -node.col_offset):
        line = lines[node.lineno - 1]
        lines[node.lineno - 1] = (line[:node.col_offset] + RENAMED.format(node.id).encode()
                                  + line[node.end_col_offset:])
    return b"\n".join(lines)


def rename_locals(files):
    cpp = "\n".join(content.decode("latin-1") for path, content in files
                    if path.endswith(CPP_SUFFIXES))
    not_only_local = set(re.findall(r"(?:\.|->|::)(\w+)", cpp)) | set(re.findall(r"(\w+)\(", cpp))
    in_macros = set(re.findall(r"\w+", " ".join(re.findall(r"#define(?:\\\r?\n|[^\n])*", cpp))))
    names = set(CPP_LOCAL.findall(cpp)) - not_only_local - in_macros
    names = {name for name in names if name.islower() and not name.endswith("_t")}

    def rename(piece):
        return RENAMED.format(piece[0]) if piece["word"] in names else piece[0]

    def respell(path, content):
        if path.endswith(".py"):
            return rename_python_locals(content)
        if path.endswith(CPP_SUFFIXES):
            return CPP_PIECE.sub(rename, content.decode("latin-1")).encode("latin-1")
        return content

    return respell


@functools.cache
def wrap_and_space(path, content):
    """Breaks each line after its first comma in brackets, and doubles blank lines."""
    text = content.decode("latin-1")
    out = []
    depth = 0
    is_wrapped = False
    for piece in pieces_of(path, text):
        depth += (piece[0] == "(") - (piece[0] == ")")
        line_start = text.rfind("\n", 0, piece.start()) + 1
        rest = text[piece.end():].split("\n", 1)[0].strip()
        has_more_code = rest and not rest.startswith(("#", "//", "/*"))
        out.append(piece[0])
        if piece[0] == "\n":
            is_wrapped = False
            if not text[line_start:piece.start()].strip():
                out.append("\n")
        elif piece[0] == "," and depth > 0 and has_more_code and not is_wrapped:
            is_wrapped = True
            out.append("\n" + re.match(r"[ \t]*", text[line_start:])[0] + "   ")
    return "".join(out).encode("latin-1")


def reflow_with_crlf(_files):
    def respell(path, content):
        if is_source(path):
            content = wrap_and_space(path, content)
        return re.sub(rb"\r?\n", b"\r\n", content)

    return respell


TRANSFORMS = {"renamed": rename_locals, "reflowed": reflow_with_crlf}
