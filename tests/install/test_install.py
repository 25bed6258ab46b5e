"""Installs and packages the build that is under test, and uses the results from elsewhere."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ELECT", ROOT / "build/elect")).resolve().parent
ELECTION = ["tree:12", "--seed", "7", "--json"]

pytestmark = pytest.mark.skipif(
    "-fsanitize" in (BUILD / "CMakeCache.txt").read_text(), reason="a sanitized build is not for installing"
)


def attempt(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=300, cwd="/")


def run(*command):
    done = attempt(*command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def configure(folder, *options):
    return ["cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", *options]


def write_project(folder, body):
    (folder / "CMakeLists.txt").write_text(f"cmake_minimum_required(VERSION 3.25)\nproject(user CXX)\n{body}\n")


def mpi_module_of(*program):
    """Where the program finds the module. Alone, it is a run of one rank."""
    launch = ["mpirun", "--allow-run-as-root", "--mca", "btl", "self", "--mca", "oob_tcp_if_include", "lo", "-n", "1"]
    done = attempt(*launch, "env", "LD_DEBUG=libs", *program, "--mpi")
    assert done.returncode == 0, done.stderr[-2000:]
    (line,) = [line for line in done.stderr.splitlines() if "calling init" in line and "libelect_mpi" in line]
    return Path(line.split("init: ")[1]).resolve()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    # By component, because a whole install would overwrite the build's record of a real one.
    for component in ["command", "dev", "mpi"]:
        run("cmake", "--install", BUILD, "--prefix", folder / "first", "--component", component)
    return (folder / "first").rename(folder / "moved prefix")


def test_the_installed_command(prefix):
    assert run(prefix / "bin/elect", "run", *ELECTION) == run(BUILD / "elect", "run", *ELECTION)
    assert mpi_module_of(prefix / "bin/elect", "trials", "path:3").is_relative_to(prefix)


def test_no_installed_file_names_the_checkout_or_the_first_prefix(prefix):
    paths = [f"{ROOT}/", f"{BUILD}/", prefix.parent / "first"]
    assert attempt("grep", "-rlF", *(f"--regexp={path}" for path in paths), prefix).stdout == ""


def test_the_downstream_example_an_own_protocol_and_a_live_node(prefix, tmp_path):
    shutil.copytree(ROOT / "examples/downstream", tmp_path, dirs_exist_ok=True)
    with (tmp_path / "CMakeLists.txt").open("a") as project:
        for name in ["hirschberg_sinclair", "live_node"]:
            shutil.copy(ROOT / f"examples/{name}.cpp", tmp_path)
            project.write(f"add_executable({name} {name}.cpp)\ntarget_link_libraries({name} elect::elect)\n")
    only_for_building = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ["Boost", "CLI11", "nlohmann_json"]]
    run(*configure(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", *only_for_building))
    run("ninja", "-C", tmp_path / "build", "-j1")

    one = json.loads(run(BUILD / "elect", "run", *ELECTION))
    many = json.loads(run(BUILD / "elect", "trials", *ELECTION))
    assert run(tmp_path / "build/study").splitlines() == [
        f"{one['leader']} leads after {one['messages']} messages",
        f"it wins {many['wins'][one['leader']]} of 10000 elections",
    ]
    own = tmp_path / "build/hirschberg_sinclair"
    assert json.loads(run(own, "run", "ring:5", "--json"))["algorithm"] == "hirschberg-sinclair"
    assert "hirschberg-sinclair" in run(own, "completion", "bash")
    assert mpi_module_of(own, "trials", "ring:3", "-n", "10").is_relative_to(prefix)
    assert "usage: live_node" in attempt(tmp_path / "build/live_node").stderr


def test_the_core_needs_no_dependency_and_the_library_names_what_it_lacks(prefix, tmp_path):
    names = ["fmt", "hwy", "Iconv", "OpenSSL", "PkgConfig", "pugixml", "TBB", "Threads", "ZLIB"]
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in names)]
    (tmp_path / "user.cpp").write_text('#include "elect/algorithms/general/kkm.hpp"\nint main() {}\n')
    program = "add_executable(user user.cpp)\ntarget_link_libraries(user elect::core)"
    write_project(tmp_path, f"find_package(elect 0.1 REQUIRED)\n{program}")
    run(*configure(tmp_path, *options))
    run("ninja", "-C", tmp_path / "build")

    for request, complaint in [("COMPONENTS library", "TBB (libtbb-dev)"), ("0.0", "compatible with requested")]:
        write_project(tmp_path, f"find_package(elect {request} REQUIRED)")
        done = attempt(*configure(tmp_path))
        assert done.returncode != 0
        assert complaint in " ".join(done.stderr.split())


def test_add_subdirectory_brings_no_examples_warning_flags_or_install_rules(tmp_path):
    shutil.copy(ROOT / "examples/downstream/study.cpp", tmp_path)
    program = "add_executable(study study.cpp)\ntarget_link_libraries(study elect::elect)"
    write_project(tmp_path, f'add_subdirectory("{ROOT}" elect)\n{program}')
    run(*configure(tmp_path, "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON"))
    rules = (tmp_path / "build/build.ninja").read_text()
    assert "libelect_catalog.a" in rules
    assert [word for word in ["-Wall", "-Werror", "hirschberg", "heap.cpp", "CPack"] if word in rules] == []
    run("cmake", "--install", tmp_path / "build", "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()


def test_the_debian_packages(tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    packages = {path.name.split("_")[0]: path for path in tmp_path.glob("*.deb")}
    assert set(packages) == {"elect", "elect-dev", "elect-mpi"}
    depends = {name: run("dpkg-deb", "--field", path, "Depends") for name, path in packages.items()}
    assert "libtbb" in depends["elect"] and "mpi" not in depends["elect"]
    assert "libopenmpi" in depends["elect-mpi"]
    assert "gnuplot" in run("dpkg-deb", "--field", packages["elect"], "Recommends")

    if "ELECT_VERIFY" in os.environ:  # It takes most of a minute.
        run("lintian", "--fail-on", "error", *packages.values())

    usr = tmp_path / "root/usr"
    for name, path in packages.items():
        for line in run("dpkg-deb", "--contents", path).splitlines():
            mode, owner = line.split()[:2]
            assert mode in {"drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--"} and owner == "root/root", line
        run("dpkg-deb", "--extract", path, usr.parent)
        assert "CLI11" in (usr / f"share/doc/{name}/copyright").read_text()
    assert run(usr / "bin/elect", "run", *ELECTION) == run(BUILD / "elect", "run", *ELECTION)
    assert run("zcat", usr / "share/man/man1/elect.1.gz") == run(BUILD / "elect", "manual")
    assert (usr / "share/zsh/vendor-completions/_elect").is_file()
