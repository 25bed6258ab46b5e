"""Includes point one way, in the order of the table in docs/architecture.md."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "src/elect"
PAGE = (ROOT / "docs/architecture.md").read_text()
RUNTIMES = ["link", "engine/simulate", "engine/faults", "engine/check"]
# Those that GCC 14 gives a freestanding build. tests/firmware checks that nothing of libm is linked.
STANDARD_HEADERS = {
    *("algorithm", "array", "bit", "compare", "concepts", "cstddef", "cstdint", "limits", "new"),
    *("numbers", "span", "tuple", "type_traits", "utility", "variant", "stdbool.h", "stddef.h", "stdint.h"),
}


def table(title):
    rows = PAGE.split(f"| {title} |")[1].split("\n\n")[0]
    return dict(re.findall(r"^\| `([\w.]+)/?` \| (.*) \|$", rows, re.MULTILINE))


LAYERS = table("Folder")
FREESTANDING = [name for name, holds in LAYERS.items() if "Freestanding" in holds]


def sources(paths):
    return [path for path in paths if path.suffix in {".cpp", ".hpp", ".c", ".h"}]


def sources_of(layer):
    return sources([SOURCE / layer, *(SOURCE / layer).rglob("*")])


def owner(file, header):
    """The layer or top folder that holds an included header, or its own name if it is another library's."""
    for path in ((file.parent / header).resolve(), (ROOT / "src" / header).resolve()):
        if path.is_file() and path.is_relative_to(ROOT):
            return path.relative_to(SOURCE if path.is_relative_to(SOURCE) else ROOT).parts[0]
    return header


def includes(files):
    """Maps each include line to the owner of its header."""
    assert files
    return {
        f"{file.relative_to(ROOT)} includes {header}": owner(file, header)
        for file in files
        for header in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', file.read_text(), re.MULTILINE)
    }


def test_the_page_lists_the_folders():
    assert set(LAYERS) == {path.name for path in SOURCE.iterdir()} - {"CMakeLists.txt"}
    assert [name for name in table("Beside `src/`") if not (ROOT / name).is_dir()] == []


def test_the_page_lists_the_verbs_of_dev():
    verbs = r"\./dev (\w+)"
    usage = (ROOT / "dev").read_text().split("TEXT")[1]
    assert set(re.findall(verbs, PAGE)) == set(re.findall(verbs, usage))


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_includes_only_those_above_it(layer):
    order = list(LAYERS)
    below = [*order[order.index(layer) + 1 :], *table("Beside `src/`")]
    assert [line for line, used in includes(sources_of(layer)).items() if used in below] == []


def test_freestanding_code_includes_only_itself_and_a_few_standard_headers():
    files = [*sources((ROOT / "firmware").iterdir()), *(file for name in FREESTANDING for file in sources_of(name))]
    allowed = {"firmware", *FREESTANDING, *STANDARD_HEADERS}
    assert [line for line, used in includes(files).items() if used not in allowed] == []


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_a_runtime_includes_no_algorithm(runtime):
    assert [line for line, used in includes(sources_of(runtime)).items() if used == "algorithms"] == []
