"""Benchmarks on generated repositories: how the cost grows with tree, change and code."""
import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from extremes import CPP, EXTREMES, REGISTRY, TRITON
from measuring import (COST_HEADINGS, ROOT, Build, Command, git, milliseconds, print_table, ratio,
                       run)

Files = dict[str, str]

SAMPLE_TREE = ROOT / "testdata" / "cases" / "base"
EXPORTS = "torch_sipu/backends/sipu_triton_kernels/ops/__init__.py"
SCHEMAS = "torch_sipu/csrc/aten/native/ext_native_functions.yaml"
SOFTMAX_TEST = "test/test_softmax.py"
FEW_REPEATS, MANY_REPEATS = 1000, 4000
# Four times the input may cost this much more before it is listed as worse than linear.
LINEAR_ENOUGH = 6


def sample_tree() -> Files:
    return {str(path.relative_to(SAMPLE_TREE)): path.read_text()
            for path in sorted(SAMPLE_TREE.rglob("*")) if path.is_file()}


def more_operators(sample: Files, count: int) -> Files:
    """Copies of the sample's operators, half C++ and half Triton: a kernel and a test each."""
    files = {path: sample[path] for path in (EXPORTS, REGISTRY, SCHEMAS)}
    for number in range(count):
        name = f"op{number}"
        files[SCHEMAS] += f"- func: {name}(Tensor self) -> Tensor\n"
        if number % 2:
            files[SCHEMAS] += f"  dispatch:\n    SIPU: {name}_out\n"
            files[CPP.replace("SoftMax", name.title())] = sample[CPP].replace("softmax", name)
        else:
            files[TRITON.replace("cos", name)] = re.sub(r"(?<!tl\.)cos", name, sample[TRITON])
            files[EXPORTS] += f"from .{name} import {name}\n"
            files[REGISTRY] = files[REGISTRY].replace("    to_dtype,\n",
                                                      f"    {name},\n    to_dtype,\n")
            files[REGISTRY] += f'    _sipu_lib_aten.impl("{name}", {name}, "PrivateUse1")\n'
        files[f"test/test_{name}.py"] = re.sub("(?i)softmax", name, sample[SOFTMAX_TEST])
    return files


def commit(branch: str, files: Files, parent: str = "") -> bytes:
    """For `git fast-import`."""
    def data(text: str) -> str:
        return f"data {len(text.encode())}\n{text}\n"

    parts = [f"commit refs/heads/{branch}\n",
             "committer Test <test@example.invalid> 1772366400 +0000\n",
             data("feat(sample): change the sample")]
    parts += [f"from refs/heads/{parent}\n"] if parent else []
    parts += [f"M 100644 inline {path}\n{data(text)}" for path, text in files.items()]
    return "".join(parts).encode()


@contextmanager
def repository(commits: list[bytes]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        git(Path(folder), "init", "-q", "--bare")
        git(Path(folder), "fast-import", "--quiet", stdin=b"".join(commits))
        yield Path(folder)


def review(build: Build, folder: Path, branch: str) -> Command:
    return [build.prcheck, "-C", folder, "--commit", branch]


def what_was_read(command: Command) -> list[str]:
    done = run([*command, "--stats", "--format", "json"])
    files, size = re.findall(r"parsed (\d+) files, (\d+) bytes", done.stderr.decode())[0]
    return [f"{len(json.loads(done.stdout)['operators']):,}", f"{int(files):,}", f"{int(size):,}"]


def print_tree_sizes(build: Build) -> None:
    sample = sample_tree()
    edits = {
        "README": {"README.md": sample["README.md"] + "One more line.\n"},
        "C++ kernel": {CPP: sample[CPP].replace("1.0f / total", "1.0f / (total + 1e-9f)")},
        "Triton kernel": {TRITON: sample[TRITON].replace("1024", "2048")},
    }
    sizes = (200, 2000)
    commits = [commit(f"tree{size}", sample | more_operators(sample, size)) for size in sizes]
    rows = [(edit, size, f"edit{number}-{size}")
            for number, edit in enumerate(edits) for size in sizes]
    commits += [commit(branch, edits[edit], f"tree{size}") for edit, size, branch in rows]
    with repository(commits) as folder:
        commands = [review(build, folder, branch) for _, _, branch in rows]
        costs = build.measure_in_turn(commands, 9)
        print_table("One edit in trees of two sizes",
                    ["Edit", "Operators in the tree", "Touched", "Files parsed", "Bytes parsed",
                     *COST_HEADINGS],
                    [[edit, f"{size:,}", *what_was_read(command), *cost.cells()]
                     for (edit, size, _), command, cost in zip(rows, commands, costs)])


def print_change_sizes(build: Build) -> None:
    sample = sample_tree()
    sizes = (1000, 10000)
    commits = [commit("sample", sample)]
    commits += [commit(f"add{size}", more_operators(sample, size // 2), "sample") for size in sizes]
    with repository(commits) as folder:
        commands = [review(build, folder, f"add{size}") for size in sizes]
        small, large = costs = build.measure_in_turn(commands, 3)
        rows = [[f"{size:,}", *what_was_read(command), *cost.cells()]
                for size, command, cost in zip(sizes, commands, costs)]
    rows.append(["Growth", "", "", "", ratio(large.wall, small.wall), ratio(large.cpu, small.cpu),
                 ratio(large.memory, small.memory)])
    print_table("Changes of two sizes",
                ["New files", "Operators", "Files parsed", "Bytes parsed", *COST_HEADINGS], rows)


def print_extremes(build: Build) -> None:
    sample = sample_tree()
    counts = (FEW_REPEATS, MANY_REPEATS)
    commits = [commit("sample", sample | {".prcheck.yaml": "limits: {cpu_seconds: 20}"})]
    for number, additions in enumerate(EXTREMES.values()):
        for count in counts:
            files = {path: sample[path] + text for path, text in additions(count).items()}
            commits.append(commit(f"code{number}-{count}", files, "sample"))
    with repository(commits) as folder:
        # Exit 2 is the answer to what passes a limit.
        times = {name: [build.measure(review(build, folder, f"code{number}-{count}"), (0, 1, 2)).cpu
                        for count in counts] for number, name in enumerate(EXTREMES)}
    worse = [name for name, (few, many) in times.items() if many > LINEAR_ENOUGH * few]
    slowest = max(times.keys() - worse, key=lambda name: times[name][1])
    labels = {name: name for name in worse}
    labels[slowest] = f"{slowest}, the slowest of the other {len(times) - len(worse)}"
    print_table("One construct, repeated",
                ["Construct", *(f"CPU ms for {count:,}" for count in counts), "Growth"],
                [[label, *map(milliseconds, times[name]), ratio(times[name][1], times[name][0])]
                 for name, label in labels.items()])
