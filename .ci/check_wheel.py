"""Solve a spot with the installed command, and see that the bundled files came along."""

import json
import subprocess
import sys
from pathlib import Path

from gtosolver.paths import resource_path

# Half nuts and half air against a bluff-catcher, with one bet of 1.5 pots: worth 80 to the bettor.
SPOT = """
board = "Ks9h5d4c2s"
pot = 100
stack = 150
oop = "AA,33"
ip = "QQ"
[river]
oop_bet = "allin"
"""

resources = resource_path()
assert resources.is_relative_to(Path(sys.prefix).resolve()), f"{resources} is not in the installed package"
assert any(resources.rglob("*.ttf")), "the wheel holds no font"

Path("spot.toml").write_text(SPOT, encoding="utf-8")
command = [Path(sys.executable).with_name("gtodesk"), "solve", "spot.toml", "--target", "0.02", "--json"]
result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
assert abs(result["ev"][0] - 80) < 0.05, result
print("The wheel solves a spot:", result)
