"""Small changes with known findings, for tests that are about what happens to a finding."""

# D8 (a FAIL with a mechanical fix) blocks; D6 (a WARN with one) does not.
CONFIG = "version: 1\nextends: generic\nitems:\n  D8: blocking\n"
WITH_APPROVERS = CONFIG + "waivers:\n  approvers: [maintainer]\n"


def moved_return(name):
    """Four lines, with a D8 FAIL on the third."""
    return (f"std::string {name}() {{\n  std::string {name}_text = load();\n"
            f"  return std::move({name}_text);\n}}\n")


def plain_return(name):
    return moved_return(name).replace(f"std::move({name}_text)", f"{name}_text")


def copied_parameter(name):
    """Three lines, with a D6 WARN on the first."""
    return f"int {name}(std::string {name}_label) {{\n  return {name}_label.size();\n}}\n"


BLOCKED = {"src/text.cpp": moved_return("first")}
