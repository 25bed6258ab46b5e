import contextlib
import random
import socket
import ssl
import struct
import subprocess
import zlib

import pytest
from live_nodes import VERIFY, wait_for


def test_a_key_is_private_fresh_and_replaces_nothing(elect):
    assert elect("key", "one").returncode == elect("key", "two").returncode == 0
    one = (elect.folder / "one").read_text()
    assert one != (elect.folder / "two").read_text()
    assert (elect.folder / "one").stat().st_mode & 0o777 == 0o600
    again = elect("key", "one")
    assert again.returncode == 2 and "exists" in again.stderr
    assert (elect.folder / "one").read_text() == one


def write_key(lab, text, mode=0o600):
    (lab.folder / lab.elect.write("other", text)).chmod(mode)
    return "other"


def test_a_key_survives_an_editor_and_may_be_shared_with_a_group(lab):
    lab.start("a", "b")
    lab.start("b", "a", key=write_key(lab, f"\ufeff  {lab.lines('key')[0]} \r\n\r\n", 0o440))
    lab.agree("ab")


@pytest.mark.parametrize(
    ("text", "mode", "cause"),
    [
        ("c0ffee", 0o600, "is no key file"),
        ("elect-key-2:c0ffee", 0o600, "format other than 1"),
        ("elect-key-1:c0ffee", 0o600, "64 hexadecimal digits"),
        ("elect-key-1:" + "c0ffee00" * 8, 0o644, "chmod 600"),
        ("elect-key-1:" + "c0ffee00" * 8, 0o660, "chmod g-w"),
    ],
)
def test_a_bad_key_file_is_explained_but_not_shown(lab, text, mode, cause):
    node = lab.start("a", "", key=write_key(lab, text, mode))
    assert node.wait(60) == 2
    assert cause in node.log and "c0ffee" not in node.log


@pytest.mark.parametrize("prefix", ["elect-key-1:", ""])
def test_a_key_in_place_of_its_path_is_not_shown(lab, prefix):
    node = lab.start("a", "", key=prefix + "c0ffee00" * 8)
    assert node.wait(60) == 2
    assert "not the key itself" in node.log and "c0ffee" not in node.log


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--neighbour", "127.0.0.1:1"], "NAME=HOST:PORT"),
        (["--neighbour", "b=::1:1"], "is no address"),
        (["--neighbour", "b=[::1]:65536"], "from 1 to 65535"),
        (["--neighbour", "b=[::1]:1", "--neighbor", "b=[::1]:2"], "listed twice"),
        (["--neighbour", "x" * 65 + "=[::1]:1"], "1 to 64 bytes"),
        (["--neighbour", "b=127.0.0.1:1,c=127.0.0.1:2"], "repeat --neighbour"),
        (["--neighbour", "b=[::1]:1 c=[::1]:2"], "repeat --neighbour"),
        (["--weight", "0.01"], "0, or from 0.1 to 1e9"),
        (["--rotate", "5"], "such as 250ms"),
        (["--rotate", "0"], "at least 1ms"),
        (["--heartbeat", "20s"], "twice the heartbeat"),
    ],
)
def test_bad_options(lab, options, cause):
    node = lab.start("a", "", *options)
    assert node.wait(60) == 2
    assert cause in node.log


def test_a_port_in_use(lab):
    lab.start("a", "", grace="0")
    lab.agree("a")
    second = lab.start("b", "", place="a")
    assert second.wait(60) == 2
    assert "cannot listen on" in second.log and "in use" in second.log


def test_another_key(lab):
    assert lab.elect("key", "other").returncode == 0
    for node in [lab.start("a", "b"), lab.start("b", "a", key="other")]:
        node.logs("refused a connection from 127.0.0.1: it has a different key")
        node.logs(": it has a different key (TLS")
        assert "linked" not in node.log


def test_other_settings(lab):
    a, b = lab.start("a", "b"), lab.start("b", "a", "--min-members", 2)
    a.logs("it has --min-members 2, and this node 1")
    b.logs("it has --min-members 1, and this node 2")
    assert "linked" not in a.log + b.log


def test_wrong_names(lab):
    a, c = lab.start("a", "b"), lab.start("c", "", place="b")
    a.logs("the node there is named c")
    c.logs("it expects a node named b here")
    lab.start("c", "b", place="twin")
    c.logs("it has this node's name")
    assert "linked" not in a.log + c.log


def frame(content):
    blocks = (content + struct.pack("<I", zlib.crc32(content))).split(b"\0")
    return b"\0" + b"".join(bytes([len(block) + 1]) + block for block in blocks) + b"\0"


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (frame(b"\0" + struct.pack("<H", 999)), "it speaks wire version 999, and this node 2"),
        (b"\xff" * 10000 + b"\0", "its introduction is malformed"),
    ],
    ids=["version", "endless"],
)
def test_a_holder_of_the_key_that_speaks_something_else(lab, sent, cause):
    node = lab.start("a", "", grace="0")
    lab.agree("a")
    key = ["-psk_identity", "elect", "-psk", lab.lines("key")[0].split(":")[1]]
    client = ["openssl", "s_client", "-connect", lab.address("a"), "-ign_eof", *key]
    shown = subprocess.run(client, input=sent, capture_output=True, timeout=60).stdout
    node.logs(cause)
    assert b"TLSv1.3" in shown and b"Temp Key" in shown and b"Session Ticket" not in shown
    assert len(node.events) == 2


def test_a_server_with_a_certificate_but_no_key_is_told_nothing(lab):
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=b -keyout private.pem -out public.pem"
    subprocess.run(request.split(), cwd=lab.folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(lab.folder / "public.pem", lab.folder / "private.pem")
    context.num_tickets = 0
    node = lab.start("a", "b")
    lab.holders["b"].listen()
    lab.holders["b"].settimeout(60)
    with context.wrap_socket(lab.holders["b"].accept()[0], server_side=True) as connection:
        connection.settimeout(60)
        assert connection.recv(1000) == b""
    node.logs("it shows a certificate instead of the key")


def test_strangers_change_nothing_and_keep_nobody_out(lab):
    leader = lab.clique("abc", timeout="10m")
    target = "abc".replace(leader, "")[0]
    node, address = lab.nodes[target], ("127.0.0.1", lab.port(target))
    huge_record, huge_hello = b"\x16\x03\x01\xff\xff", b"\x16\x03\x01\x00\x04\x01\xff\xff\xff"
    for junk in [random.Random(1).randbytes(100_000), b"GET / HTTP/1.0\r\n\r\n", huge_record, huge_hello]:
        with socket.create_connection(address, 60) as client, contextlib.suppress(ConnectionError):
            client.sendall(junk)
            while client.recv(1000):
                pass
    descriptors, events = node.descriptors, node.events
    keyless = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    keyless.check_hostname, keyless.verify_mode = False, ssl.CERT_NONE
    with contextlib.ExitStack() as stack:
        for _ in range(300):
            stack.enter_context(socket.create_connection(address, 60)).sendall(b"\x16\x03\x01\x01\x00\x01")
        with pytest.raises(ssl.SSLError), socket.create_connection(address, 60) as client:
            keyless.wrap_socket(client)
        assert node.descriptors <= descriptors + 128
        assert node.events == events
        lab.nodes[leader].crash()
        lab.agree("abc".replace(leader, ""))
        lab.start("d", target)
        lab.agree("abcd".replace(leader, ""))
    wait_for(lambda: node.descriptors <= descriptors)
    assert "does not speak TLS 1.3 with the key" in node.log
    assert node.log.count("refused") <= 20


@pytest.mark.skipif(not VERIFY, reason="takes 10 s")
def test_every_stalled_handshake_ends(lab):
    node = lab.start("a", "", grace="0", timeout="1s")
    lab.agree("a")
    with socket.create_connection(("127.0.0.1", lab.port("a")), 60) as client:
        assert client.recv(1) == b""
    node.logs("no handshake in time")
