"""The manual page and the completions, held to --help and tried in the real programs."""

import os
import pty
import re
import select
import shlex
import subprocess

import pytest


def output_of(elect, *command, stdin=None):
    done = subprocess.run(command, cwd=elect.folder, input=stdin, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def option_names(help_text):
    lists = re.findall(r"^ {2,12}((?:-[\w-]+,? *)+)", help_text, re.M)
    return set(re.findall(r"[\w-]+", " ".join(lists))) - {"-h", "--help"}


def options_by_command(elect):
    commands = re.findall(r"^  (\w+)  ", elect("--help").stdout, re.M)
    assert {"run", "check", "completion"} <= set(commands)
    return {command: option_names(elect(command, "--help").stdout) for command in commands}


def test_the_manual_page_has_every_option_and_no_groff_warning(elect):
    page = output_of(elect, "groff", "-man", "-ww", "-Tascii", "-P-cbou", stdin=elect("manual").stdout)
    for command, options in options_by_command(elect).items():
        section = re.search(rf"^   {command}\n(.*?)^ {{0,3}}\S", page, re.M | re.S)[1]
        assert options <= set(re.split(r"[\s,]+", section))
    assert "chang-roberts" in page


def type_into(elect, shell, setup, line):
    """Presses Tab at the end of the line in an interactive shell, and gives the arguments that result."""
    screen, terminal = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "HOME": str(elect.folder), "TERM": "dumb"}
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    shown = b""

    def wait_for(pattern):
        nonlocal shown
        while not (found := re.search(pattern, shown)):
            assert select.select([screen], [], [], 30)[0], shown
            shown += os.read(screen, 4096)
        return found

    with subprocess.Popen(["setsid", "-c", *shell], cwd=elect.folder, env=environment, **streams) as child:
        try:
            os.write(screen, f"""{setup}; elect() {{ printf '<%s>' "$@"; echo .; }}; PS1=REA''DY\n""".encode())
            wait_for(rb"READY")
            os.write(screen, f"elect {line}\t\n".encode())
            return re.findall("<(.*?)>", wait_for(rb"<.*>\.\r")[0].decode().rsplit("\n")[-1])
        finally:
            child.kill()
            os.close(screen)
            os.close(terminal)


def in_bash(elect, line):
    return type_into(elect, ["bash", "--norc", "-i"], "source _elect", line)


def in_zsh(elect, line):
    return type_into(
        elect, ["zsh", "-fi"], "fpath=($PWD ${(M)fpath:#*/functions*}); autoload compinit; compinit -uD", line
    )


def in_fish(elect, line):
    script = "source _elect; function elect; end; complete -C $argv[1]"
    home = f"HOME={elect.folder}"
    (offer,) = output_of(elect, "env", home, "fish", "-N", "-c", script, f"elect {line}").splitlines()
    return [*line.split()[:-1], offer.split("\t")[0]]


@pytest.mark.parametrize(("shell", "complete"), [("bash", in_bash), ("zsh", in_zsh), ("fish", in_fish)])
def test_completion(elect, shell, complete):
    elect.write("_elect", elect("completion", shell).stdout)
    elect.write("my net.edges", "a b\n")
    for typed, completed in [
        ("tri", "trials"),
        ("check ring:3 --no-r", "check ring:3 --no-reduction"),
        ("run ring:3 -a chang", "run ring:3 -a chang-roberts"),
        ("run --algorithm=pet", "run --algorithm=peterson"),
        ("info --format visi", "info --format visiblesim"),
        ("run --json hyp", "run --json hypercube:"),
        ("run my", "run 'my net.edges'"),
    ]:
        assert complete(elect, typed) == shlex.split(completed)


def test_bash_offers_each_commands_own_options(elect):
    elect.write("_elect", elect("completion", "bash").stdout)
    script = 'source _elect; COMP_WORDS=(elect $0 -) COMP_CWORD=2; _elect elect - $0; echo "${COMPREPLY[@]}"'
    for command, options in options_by_command(elect).items():
        assert set(output_of(elect, "bash", "-c", script, command).split()) == options | {"--help"}


def test_an_unknown_shell_is_refused(elect):
    done = elect("completion", "csh")
    assert (done.returncode, done.stdout) == (2, "")
    assert "bash, zsh or fish, not 'csh'" in done.stderr
