"""A network for real nodes on one machine, with delay, loss, resets and partitions.

`Packets` routes IP packets in a namespace of its own, so the kernel's TCP meets the loss. `Relay` needs no privilege
or device: it passes bytes on between loopback sockets, and holds them up as TCP would after a loss.
"""

import asyncio
import contextlib
import fcntl
import os
import random
import socket
import struct
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

LEAST_RETRANSMISSION_SECONDS = 0.2  # Linux's.
HOLDER = "import rough_network; rough_network.hold_namespace()"


@dataclass
class Link:
    """Its conditions may be changed at any time."""

    delay: float = 0
    loss: float = 0
    cut: bool = False
    only_towards: tuple[str, int] | None = None
    """The address of the one end that still hears the other."""
    resets: dict[object, Callable[[], None]] = field(default_factory=dict)
    """How to reset each of its connections."""

    def blocks(self, called: tuple[str, int], from_caller: bool) -> bool:
        return self.cut or (self.only_towards is not None and (self.only_towards == called) != from_caller)


class Network(ABC):
    launcher: tuple[str, ...] = ()
    """What to put before a node's command."""

    def __init__(self) -> None:
        self.chance = random.Random(1)
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()
        with contextlib.suppress(PermissionError):  # Or busy nodes would add delay that nobody asked for.
            os.setpriority(os.PRIO_PROCESS, self.thread.native_id or 0, -15)
        self.cleanup = contextlib.ExitStack()

    @abstractmethod
    def new_address(self) -> tuple[str, int]:
        """Where a node may listen."""

    @abstractmethod
    def route(self, link: Link, target: tuple[str, int]) -> tuple[str, int]:
        """An address that leads to the target through the link."""

    def reset(self, link: Link) -> None:
        def reset_all() -> None:
            while link.resets:
                link.resets.popitem()[1]()

        self.loop.call_soon_threadsafe(reset_all)

    def close(self) -> None:
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.cleanup.close()
        self.loop.close()


class RelayedEnd:
    """One of the two sockets of a relayed connection. What it reads goes to its peer after the link's delay."""

    def __init__(self, relay: "Relay", link: Link, own: socket.socket, called: tuple[str, int], calls: bool) -> None:
        self.is_blocked: Callable[[], bool] = lambda: link.blocks(called, calls)
        self.relay, self.link, self.socket, self.peer = relay, link, own, self
        self.under_way: deque[tuple[float, bytes]] = deque()
        own.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        relay.loop.add_reader(own, self.read)
        relay.ends.add(self)

    def read(self) -> None:
        data = b""
        with contextlib.suppress(OSError):
            data = self.socket.recv(1 << 16)
        if not data:
            self.relay.loop.remove_reader(self.socket)
        due = self.relay.loop.time() + self.link.delay
        while self.relay.chance.random() < self.link.loss:
            due += LEAST_RETRANSMISSION_SECONDS + 2 * self.link.delay
        self.under_way.append((due, data))
        if len(self.under_way) == 1:
            self.relay.loop.call_at(due, self.pass_on)

    def pass_on(self) -> None:
        now = self.relay.loop.time()
        while self.under_way and self.under_way[0][0] <= now and not self.is_blocked():
            data = self.under_way.popleft()[1]
            with contextlib.suppress(OSError):  # The peer's own reader finds out.
                self.peer.socket.sendall(data, socket.MSG_DONTWAIT)
            if not data:
                self.close()
        if self.under_way:
            self.relay.loop.call_at(now + 0.05 if self.is_blocked() else self.under_way[0][0], self.pass_on)

    def close(self) -> None:
        for end in {self, self.peer} & self.relay.ends:
            self.relay.ends.remove(end)
            self.relay.loop.remove_reader(end.socket)
            self.link.resets.pop(end, None)
            end.under_way.clear()
            end.socket.close()


class Relay(Network):
    def __init__(self) -> None:
        super().__init__()
        self.ends: set[RelayedEnd] = set()
        self.cleanup.callback(self.close_ends)

    def close_ends(self) -> None:
        for end in list(self.ends):
            end.close()

    def new_address(self) -> tuple[str, int]:
        """Bound but not listening, so that only the node that is given it can get it."""
        holder = self.cleanup.enter_context(socket.socket())
        holder.bind(("127.0.0.1", 0))
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        return "127.0.0.1", holder.getsockname()[1]

    def route(self, link: Link, target: tuple[str, int]) -> tuple[str, int]:
        listener = self.cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.loop.call_soon_threadsafe(self.loop.add_reader, listener, self.accept, listener, link, target)
        return "127.0.0.1", listener.getsockname()[1]

    def accept(self, listener: socket.socket, link: Link, target: tuple[str, int]) -> None:
        caller = listener.accept()[0]
        try:
            called = socket.create_connection(target)
        except OSError:
            caller.close()
            return
        first, second = RelayedEnd(self, link, caller, target, True), RelayedEnd(self, link, called, target, False)
        first.peer, second.peer = second, first
        link.resets[first] = first.close


class Packets(Network):
    """Each route is a made-up address behind a tunnel device. A packet for it comes back with its two addresses
    swapped, which leaves its checksums right, and so reaches the port that it names on this side."""

    HOST = "10.0.0.1"

    def __init__(self) -> None:
        """Raises OSError where this user may not make a namespace with a tunnel in it."""
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                command = ["unshare", "--user", "--map-root-user", "--net", sys.executable, "-Bc", HOLDER]
                pipe, here = subprocess.PIPE, os.path.dirname(__file__)
                holder = subprocess.Popen(command, cwd=here, stdin=pipe, stdout=theirs.fileno(), stderr=pipe)
            tunnels = socket.recv_fds(ours, 1, 1)[1]
        if not tunnels:
            raise OSError(holder.communicate()[1].decode().strip().rpartition("\n")[2])
        super().__init__()
        self.cleanup.enter_context(holder)
        self.tunnel = tunnels[0]
        self.cleanup.callback(os.close, self.tunnel)
        self.launcher = ("nsenter", f"--target={holder.pid}", "--user", "--net", "--preserve-credentials")
        self.links: dict[bytes, tuple[Link, tuple[str, int]]] = {}
        self.last_port = 7000
        self.loop.call_soon_threadsafe(self.loop.add_reader, self.tunnel, self.read)

    def new_address(self) -> tuple[str, int]:
        self.last_port += 1
        return self.HOST, self.last_port

    def route(self, link: Link, target: tuple[str, int]) -> tuple[str, int]:
        address = bytes([10, 1]) + (len(self.links) + 1).to_bytes(2)
        self.links[address] = link, target
        return socket.inet_ntoa(address), target[1]

    def read(self) -> None:
        with contextlib.suppress(BlockingIOError):
            for _ in range(256):
                self.forward(os.read(self.tunnel, 1 << 16))

    def forward(self, packet: bytes) -> None:
        if packet[16:20] not in self.links:
            return
        link, called = self.links[packet[16:20]]
        if link.blocks(called, int.from_bytes(packet[22:24]) == called[1]) or self.chance.random() < link.loss:
            return
        packet = packet[:12] + packet[16:20] + packet[12:16] + packet[20:]
        link.resets[packet[12:24]] = lambda: self.deliver(link, reset_after(packet))
        self.deliver(link, packet)

    def deliver(self, link: Link, packet: bytes) -> None:
        self.loop.call_later(link.delay, os.write, self.tunnel, packet)


def with_checksum(header: bytes, place: int, also_over: bytes = b"") -> bytes:
    header = header[:place] + b"\0\0" + header[place + 2 :]
    return header[:place] + (-int.from_bytes(also_over + header) % 0xFFFF).to_bytes(2) + header[place + 2 :]


def reset_after(packet: bytes) -> bytes:
    """The TCP reset that could follow this packet."""
    ip, tcp = packet[:20], packet[20:]
    sequence = (int.from_bytes(tcp[4:8]) + len(tcp) - 4 * (tcp[12] >> 4)) % 2**32
    reset = tcp[:4] + struct.pack("!IIBB6x", sequence, 0, 5 << 4, 0x04)
    pseudo_header = ip[12:20] + struct.pack("!HH", socket.IPPROTO_TCP, len(reset))
    return with_checksum(ip[:2] + (40).to_bytes(2) + ip[4:], 10) + with_checksum(reset, 16, pseudo_header)


def best_network() -> Network:
    try:
        return Packets()
    except OSError:
        return Relay()


def hold_namespace() -> None:
    """Runs inside it: hands the tunnel to the parent, and stays until that closes standard input."""
    set_interface, bare_packets = 0x400454CA, 0x1001
    tunnel = os.open("/dev/net/tun", os.O_RDWR | os.O_NONBLOCK)
    fcntl.ioctl(tunnel, set_interface, struct.pack("16sH", b"rough", bare_packets))
    setup = f"address add {Packets.HOST}/8 dev rough\nlink set rough up txqueuelen 30000\n"
    subprocess.run(["ip", "-batch", "-"], input=setup.encode(), check=True)
    socket.send_fds(socket.socket(fileno=os.dup(sys.stdout.fileno())), [b"."], [tunnel])
    sys.stdin.read()
