"""The unmodified pious client drives `gtodesk upi` in a process of its own."""

import os
import shlex
import subprocess
import sys
from importlib import resources

import numpy as np
import pytest
from pious.pio import Solver

from gtosolver.cards.ranges import Range
from tests.support.cli import run_cli
from tests.support.solved import TURN
from tests.support.upi import SCRIPT

# Each node's id, its line, and what OOP and IP have put in.
NODES = [
    ("r:0", "", (0, 0)),
    ("r:0:c:b50", "x b50", (0, 50)),
    ("r:0:b50:c:Qd:b150", "b50 c Qd b100", (150, 50)),
]


@pytest.fixture
def client(tmp_path):
    if os.name == "nt":
        pytest.skip("The client is given a shell script to start.")
    program = tmp_path / "gtodesk.exe"
    search_path, python = shlex.quote(os.pathsep.join(sys.path)), shlex.quote(sys.executable)
    program.write_text(f"#!/bin/sh\nPYTHONPATH={search_path} exec {python} -m gtodesk upi\n")
    program.chmod(0o755)
    solver = Solver(str(tmp_path), "gtodesk")
    yield solver
    assert solver.process.communicate("exit\n", timeout=60) == ("", "")
    assert solver.process.returncode == 0


def test_pious_builds_solves_and_reads_what_show_prints(client, tmp_path):
    for player in ("oop", "ip"):
        client.set_range(player, Range.parse(TURN[player]).weights.tolist())
    client.set_board(TURN["board"])
    client.set_pot(0, 0, 100)
    client.set_eff_stack(300)
    client.set_isomorphism(True, False)
    client.clear_lines()
    for line in ([50, 300], [50, 50, 150, 300], [0, 50, 50, 50, 150], [0, 0, 50]):
        client.add_line(line)
    assert client.build_tree() == "build_tree ok!"
    client.set_accuracy(0.2)
    assert "required accuracy reached" in client.go(quiet=True)
    client.dump_tree(f'"{tmp_path / "solved.gto"}"', "full")

    assert client.show_board() == "Kh 8h 5c 3s"
    assert len(client.show_children("r:0:c:c")) == 48
    with pytest.raises(ValueError, match="Could not find"):
        client.show_node("r:0:b51")
    for node_id, line, paid in NODES:
        check_node(
            client, node_id, paid, run_cli("show", tmp_path / "solved.gto", "--line", line, "--json").json
        )


def test_pious_is_never_left_waiting(client):
    """Each of these calls reads on until it has seen the words that a success would bring."""
    client.load_script_silent("missing.txt")
    with pytest.raises(ValueError, match="Could not find"):
        client.load_tree(str(resources.files("pious") / "pio/resources/trees/Kh7h2c.cfr"))
    assert "There is no tree" in client.go(quiet=True)
    for reply in (client.lock_node("r:0"), client.dump_tree("a.gto"), client._run("set_mes", "IP")):
        assert reply.startswith("ERROR")
    assert client._run("stdoutredi", "log.txt") == "stdoutredi ok!"
    assert client.is_ready() == "is_ready ok!"


@pytest.mark.parametrize(
    "start", ["from gtodesk.cli.upi import command; command()", "from gtodesk.cli.main import main; main()"]
)
def test_the_greeting_and_the_first_answer_wait_for_no_slow_import(start):
    program = f"""
import os, sys
sys.path[:], sys.argv[1:] = {sys.path!r}, ["upi"]
class Spy:
    def find_spec(self, name, *_):
        if name in ("typer", "numpy"):
            os.write(1, f"import {{name}}\\n".encode())
sys.meta_path.insert(0, Spy())
{start}"""
    typed = "set_end_string END\nshow_settings\n"
    done = subprocess.run([sys.executable, "-c", program], input=typed, capture_output=True, text=True)
    greeting, rest = done.stdout.splitlines()[:3], done.stdout.splitlines()[3:7]
    assert (greeting[0][:8], greeting[2][:14]) == ("GTO Desk", "registered to ")
    assert rest == ["set_end_string ok!", "END", "import typer", "import numpy"]


def test_a_line_that_is_not_utf_8_is_in_the_systems_code_page():
    program = (
        f"import locale, sys; sys.path[:] = {sys.path!r}; locale.getencoding = lambda: 'cp1251'; "
        "from gtodesk.cli.upi import command; command()"
    )
    typed = "echo флоп\n".encode("cp1251") + "echo тёрн\n".encode()
    done = subprocess.run([sys.executable, "-c", program], input=typed, capture_output=True)
    assert done.stdout.decode().splitlines()[3:] == ["флоп", "тёрн"]


def test_an_endless_solve_ends_once_its_client_has_gone():
    program = (
        f"import sys; sys.path[:] = {sys.path!r}; from gtosolver.upi import output; "
        "output._ANNOUNCE_SECONDS = 0; from gtodesk.cli.upi import command; command()"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", program], text=True, **pipes) as process:
        try:
            process.stdin.write(f"{SCRIPT}set_accuracy 0\ngo\nwait_for_solver\n")
            process.stdin.flush()
            assert "SOLVER:\n" in process.stdout
            process.stdout.close()
            assert (process.wait(120), process.stderr.read()) == (0, "")
        finally:
            process.kill()


def check_node(client, node_id, paid, shown):
    node, order = client.show_node(node_id), client.show_hand_order()
    assert (node.get_position().lower(), node.pot) == (shown["player"], (*paid, 100))
    assert node.num_children == len(client.show_children_actions(node_id)) == len(shown["actions"])
    strategy = np.array(client.show_strategy(node_id))[::-1]
    for seat, (player, hands) in enumerate(shown["hands"].items()):
        reach, (evs, _) = client.show_range(player, node_id).range_array, client.calc_ev(player, node_id)
        equities, _, equity = client.calc_eq_node(player, node_id)
        assert equity == pytest.approx(shown["equity"][seat])
        assert sum(reach) == pytest.approx(sum(hand["reach"] for hand in hands.values()))
        for name, hand in hands.items():
            combo = order.index(name)
            assert (reach[combo], equities[combo]) == pytest.approx((hand["reach"], hand["equity"]), abs=1e-6)
            assert evs[combo] + paid[seat] == pytest.approx(hand["ev"], abs=1e-3)
            if player == shown["player"]:
                assert strategy[:, combo] == pytest.approx(hand["strategy"], abs=1e-6)
