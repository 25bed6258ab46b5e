"""Runs the Cortex-M4 example under QEMU, measures both modes, and fails if one is over a budget."""

import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

PORTS = 6
BUDGETS = {"module": 1360, "code": 16 * 1024, "stack": 512}
EXAMPLE_CALLBACKS = ["queue_frame", "draw_bits", "note_status", "note_error"]
PADDING = r"\t(nop|movs\tr0, r0$)"  # The second is how the linker's zeros read.
QEMU = ["qemu-system-arm", "-M", "mps2-an386", "-display", "none", "-monitor", "none", "-serial", "none"]


@dataclass
class Function:
    name: str
    code: list[tuple[str, str]] = field(default_factory=list)
    targets: set[int] = field(default_factory=set)

    def frame(self) -> int:
        return sum(pushed_bytes(*instruction) for instruction in self.code)


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def pushed_bytes(operation: str, operands: str) -> int:
    if operation.startswith("push") or (operation.startswith("stmdb") and operands.startswith("sp!")):
        return 4 * len(operands[operands.index("{") :].split(","))
    if operation.startswith("sub") and (match := re.match(r"sp, (?:sp, )?#(\d+)", operands)):
        return int(match[1])
    if match := re.search(r"\[sp, #-(\d+)\]!", operands):
        return int(match[1])
    sets_pointer = operands.startswith("sp,") and not operation.startswith("str")
    if operation.startswith("vpush") or (sets_pointer and not re.match(r"sp, (sp, )?#\d", operands)):
        raise SystemExit(f"cannot bound the stack of: {operation} {operands}")
    return 0


class CallGraph:
    """From the machine code, so that it covers libgcc too. Calls through pointers are the user's callbacks.

    It errs upwards: a frame is the sum of all of a function's pushes, and a tail call counts as a call.
    """

    def __init__(self, image: Path) -> None:
        self.functions: dict[int, Function] = {}
        self.chains: dict[int, list[Function]] = {}
        current, runs_on = Function(""), False
        for line in output("arm-none-eabi-objdump", "-dC", "--no-show-raw-insn", image).splitlines():
            if match := re.fullmatch(r"([0-9a-f]+) <(.*)>:", line):
                start = int(match[1], 16)
                if runs_on:
                    current.targets.add(start)
                current = self.functions[start] = Function(match[2])
            elif (match := re.match(r" *[0-9a-f]+:\t([a-z]\S*)\t?(.*)", line)) and not re.search(PADDING, line):
                operation, operands = match.groups()
                runs_on = not re.match(r"(b|b\.[nw]|bx) |(pop|ldmia)(\.w)? .*pc\}|ldr\.w pc", f"{operation} {operands}")
                if operation.startswith(("b", "cb")) and (jump := re.match(r"(?:r\d, )?([0-9a-f]+) <", operands)):
                    current.targets.add(int(jump[1], 16))
                    if operation == "bl" and int(jump[1], 16) == start:
                        raise SystemExit(f"{current.name} calls itself")
                current.code.append((operation, operands))

    def deepest(self, start: int, callers: tuple[int, ...] = ()) -> list[Function]:
        if start in callers:
            raise SystemExit(f"{self.functions[start].name} is recursive")
        function = self.functions[start]
        callees = {max(each for each in self.functions if each <= target) for target in function.targets} - {start}
        if start not in self.chains:
            chains = [self.deepest(callee, (*callers, start)) for callee in callees]
            self.chains[start] = [function, *max(chains, key=depth, default=[])]
        return self.chains[start]

    def deepest_from(self, pattern: str) -> list[Function]:
        roots = [start for start, function in self.functions.items() if re.fullmatch(pattern, function.name)]
        return max(map(self.deepest, roots), key=depth)


def depth(chain: list[Function]) -> int:
    return sum(function.frame() for function in chain)


def run_example(image: Path) -> str:
    done = subprocess.run([*QEMU, "-semihosting", "-kernel", image], capture_output=True, text=True, timeout=120)
    if done.returncode != 0:
        raise SystemExit(f"the example failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def main(folder: Path) -> None:
    printed = run_example(folder / "example")
    figures = r"(\w+): state (\d+), link (\d+), painted stack (\d+)\n"
    print(re.sub(figures, "", printed))
    callbacks = depth(CallGraph(folder / "example").deepest_from("|".join(EXAMPLE_CALLBACKS)))
    modes = {mode: tuple(map(int, numbers)) for mode, *numbers in re.findall(figures, printed)}
    faults = []
    for mode in ["steady", "one_shot"]:
        state, link, painted = modes[mode]
        text, data, zeroed = map(int, output("arm-none-eabi-size", folder / mode).splitlines()[1].split()[:3])
        chain = CallGraph(folder / mode).deepest_from(r"elect_\w+")
        state += data + zeroed
        measured = {"module": state + PORTS * link, "code": text + data, "stack": depth(chain)}
        print(f"{mode}: " + ", ".join(f"{name} {measured[name]} of {most}" for name, most in BUDGETS.items()))
        print(f"  state {state}, each link {link}; painted stack {painted}, with callbacks of up to {callbacks}")
        faults += [f"{mode} is over its {name} budget" for name, most in BUDGETS.items() if measured[name] > most]
        if measured["stack"] > BUDGETS["stack"]:
            faults += [f"{function.frame():6} {function.name[:110]}" for function in chain]
        if painted > measured["stack"] + callbacks:
            faults.append(f"{mode} used more stack than its call graph allows")
    if faults:
        raise SystemExit("\n".join(faults))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
