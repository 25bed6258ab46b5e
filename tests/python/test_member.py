"""Real members on loopback."""

import asyncio
import logging
import signal
import sys
import threading
import time
from contextlib import AsyncExitStack, ExitStack

import pytest
from live.live_nodes import Lab, wait_for

import elect

LEASE = 1


@pytest.fixture
def lab(command):
    lab = Lab(command)
    yield lab
    lab.close()


def place(lab, name, names):
    neighbours = {other: lab.address(other) for other in names}
    times = {"timeout": 30, "grace": 60 if names else 0}
    return {"listen": lab.address(name), "key": str(lab.folder / "key"), "neighbours": neighbours, **times}


def member(lab, name="a", names="", **options):
    return elect.Member(name, **place(lab, name, names) | {"lease": LEASE} | options)


def leader_of(members):
    (leader,) = wait_for(lambda: [member for member in members if member.is_leader])
    return leader


def assert_terms_take_turns(story, at_least):
    """Each ("gain", token) is followed by its own ("loss", token), and tokens increase."""
    tokens = [token for event, token in story if event == "gain"]
    assert story == [(event, token) for token in sorted(set(tokens)) for event in ("gain", "loss")]
    assert len(tokens) >= at_least and tokens[0] > 0


def test_one_leads_and_a_hand_over_waits_for_on_loss(lab):
    story, tokens = [], {}

    def callbacks(name):
        def gain(token):
            tokens[name] = token
            story.append(("gain", token))

        def lose():
            time.sleep(1.5 * LEASE if len(story) == 1 else 0)
            story.append(("loss", tokens[name]))

        return {"on_gain": gain, "on_loss": lose}

    with ExitStack() as stack:
        members = [stack.enter_context(member(lab, name, "abc", **callbacks(name))) for name in "abc"]
        first = leader_of(members)
        assert first.wait_for_gain(60) and not first.wait_for_loss(0.05)
        assert [other.token for other in members] == [tokens[first.name] * (other is first) for other in members]
        status = first.status()
        assert (status.role, status.leader, status.token) == ("leader", first.name, first.token)
        assert status.voters == ["a", "b", "c"]
        assert {link.name for link in status.links} == set("abc") - {first.name}

        first.drain()
        assert first.wait_for_loss(60) and not first.wait_for_gain(0.05)
        second = leader_of(members)
        assert second is not first and second.wait_for_gain(60)
        token = second.token
        second.rotate()
        wait_for(lambda: max(other.token for other in members) > token)
        first.resume()
        for other in set(members) - {first}:
            other.drain()
        assert first.wait_for_gain(60)
    assert_terms_take_turns(story, at_least=4)
    assert not first.is_leader and first.token == 0


def test_a_minority_leads_only_per_partition(lab):
    with member(lab, "a", "abc", grace=0) as alone:
        assert not alone.wait_for_gain(2.5 * LEASE)
    with member(lab, "a", "abc", grace=0, lease=None, per_partition=True) as alone:
        assert alone.wait_for_gain(60) and alone.token == 0


def test_it_shares_a_lease_with_daemons(lab):
    job = lab.script("echo $ELECT_TOKEN >> tokens; exec sleep 600")
    for name in "bc":
        lab.start(name, "abc", "--exec", job, "--lease", f"{LEASE}s", grace="0")
    wait_for(lambda: lab.lines("tokens"))
    with member(lab, "a", "abc", priority=1) as preferred:
        assert preferred.wait_for_gain(60)
        token, before = preferred.token, lab.lines("tokens")
        assert token > int(before[-1])
        wait_for(lambda: lab.nodes["b"].latest["leader"] == "a")
    assert int(wait_for(lambda: lab.lines("tokens")[len(before) :])[0]) > token


def test_the_loss_of_the_majority_ends_the_term(lab):
    voter = lab.start("b", "ab", "--voters", "a,b", "--weight", 0, "--lease", f"{LEASE}s")
    with member(lab, "a", "ab") as leader:
        assert leader.wait_for_gain(60)
        voter.send_signal(signal.SIGSTOP)
        time.sleep(LEASE)
        assert not leader.is_leader and leader.wait_for_loss(60)


@pytest.mark.parametrize("thrower", ["on_gain", "on_loss"])
@pytest.mark.parametrize("error", [KeyError, SystemExit])
def test_a_callback_that_raises_ends_the_member(lab, caplog, thrower, error):
    calls = []

    def note(name):
        calls.append(name)
        if name == thrower:
            raise error("from a callback")
        failing.rotate()

    failing = member(lab, lease=0.4, on_gain=lambda _: note("on_gain"), on_loss=lambda: note("on_loss"))
    with pytest.raises(error, match="from a callback"), failing:
        wait_for(lambda: not any(thread.name == "elect member a" for thread in threading.enumerate()))
        with pytest.raises(error):
            failing.wait_for_gain()
        calls.append("waited")
    assert calls == ["on_gain", "on_loss", "waited"]
    assert [record.exc_info[0] for record in caplog.records if record.levelno == logging.ERROR] == [error]
    with member(lab):  # Its port is free again.
        pass


def test_lead_cancels_its_job_and_the_hand_over_waits_for_it(lab):
    story = []

    async def job(token):
        story.append(("gain", token))
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0.3)
            story.append(("loss", token))

    async def serve(one):
        while True:
            assert await one.lead(job) is None

    async def until_term(count):
        while sum(event == "gain" for event, _ in story) < count:
            await asyncio.sleep(0.01)

    async def main():
        async with asyncio.timeout(60), AsyncExitStack() as stack:
            members = [await stack.enter_async_context(member(lab, name, "abc")) for name in "abc"]
            tasks = {one: asyncio.create_task(serve(one)) for one in members}
            await until_term(1)
            first = leader_of(members)
            await first.gained()
            first.drain()
            await first.lost()
            await until_term(2)
            second = leader_of(members)
            second.drain()
            for _ in range(3):  # Impatience must not free the lease either.
                tasks[second].cancel()
                await asyncio.sleep(0.01)
            await until_term(3)
        ends = await asyncio.gather(*tasks.values(), return_exceptions=True)
        assert sorted(type(end).__name__ for end in ends) == ["CancelledError", "RuntimeError", "RuntimeError"]

    asyncio.run(main())
    assert_terms_take_turns(story, at_least=3)


def test_lead_passes_on_the_result_or_the_exception(lab):
    async def main():
        async with member(lab) as alone:
            assert await alone.lead(lambda token: asyncio.sleep(0, token)) == alone.token > 0
            with pytest.raises(TimeoutError):
                await alone.lead(lambda _: asyncio.wait_for(asyncio.Event().wait(), 0))

    asyncio.run(main())


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("", 0),
        ("raise SystemExit(7)", 7),
        ("os.kill(os.getpid(), signal.SIGINT); member.wait_for_loss()", -signal.SIGINT),
        ("threading.Thread(target=lambda: [member.status() for _ in iter(int, 1)], daemon=True).start()", 0),
        (
            "loop = asyncio.new_event_loop(); loop.create_task(member.lead(asyncio.sleep))\n"
            "loop.run_until_complete(asyncio.sleep(0.1))",
            0,
        ),
        ("if os.fork() == 0: sys.exit(member.is_leader)\nassert os.wait()[1] == 0", 0),
    ],
)
def test_the_interpreter_may_exit_while_it_leads(lab, ending, status):
    script = f"""import asyncio, elect, os, signal, sys, threading
member = elect.Member("a", **{place(lab, "a", "")}, lease=1, on_loss=lambda: print("lost")).__enter__()
member.wait_for_gain()
{ending}"""
    program = lab.spawn(sys.executable, "-c", script)
    assert (program.wait(60), program.output.read_text()) == (status, "lost\n")


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"listen": "nowhere"}, ValueError, "HOST:PORT"),
        ({"key": "missing.key"}, ValueError, "missing.key"),
        ({"key": []}, ValueError, "one key or two"),
        ({"lease": 0.01}, ValueError, "from 100ms"),
        ({"lease": "soon"}, ValueError, "lease must be a time"),
        ({"lease": -1}, ValueError, "lease must be a time"),
        ({"priority": 10}, ValueError, "0 to 9"),
        ({"priority": -1}, ValueError, "0 to 9"),
        ({"voters": []}, ValueError, "voters is empty"),
        ({"voters": "abc"}, TypeError, "take a list"),
        ({"per_partition": True}, ValueError, "no lease"),
        ({"neighbours": ["b"]}, ValueError, "NAME=HOST:PORT"),
        ({"on_gain": asyncio.sleep}, TypeError, "lead"),
    ],
)
def test_bad_options_are_refused(lab, options, error, words):
    with pytest.raises(error, match=words):
        member(lab, **options)


def test_misuse_is_named(lab):
    once = member(lab)
    with pytest.raises(RuntimeError, match="within its `with` block"):
        once.wait_for_gain()
    with once, pytest.raises(ValueError, match="in use"), member(lab, "b", listen=lab.address("a")):
        pass
    with pytest.raises(RuntimeError, match="has run already"), once:
        pass
    waiting = member(lab, on_gain=lambda _: waiting.wait_for_loss())
    with pytest.raises(RuntimeError, match="cannot wait for its own"), waiting:
        waiting.wait_for_gain()
