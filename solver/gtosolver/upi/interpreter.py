"""Running the protocol's commands, one line at a time."""

import inspect
import logging
from collections.abc import Callable, Iterator
from typing import TextIO

from gtosolver.errors import InputError
from gtosolver.files import read_text
from gtosolver.formats.pio_script import TREE_COMMANDS
from gtosolver.upi.arguments import split_words, whole_text
from gtosolver.upi.commands import Commands, Reply
from gtosolver.upi.output import Output, error_line

# These tune PioSOLVER's own algorithm or storage. Clients send them on starting, and wait for the "ok!".
_IGNORED = (
    *("set_recalc_accuracy", "set_always_recalc", "set_isomorphism", "set_info_freq", "set_algorithm"),
    *(
        "set_first_iteration_player",
        "small_strats",
        "load_all_nodes",
        "rebuild_forgotten_streets",
        "is_ready",
    ),
)
_DEEPEST_SCRIPT = 20
_LONGEST_LINE = 2_000_000  # characters: room for set_strategy with 50 sizes and 25 digits a hand


def read_lines(stream: TextIO) -> Iterator[str]:
    """Of a line that is too long, only enough to be refused is ever held."""
    while line := stream.readline(_LONGEST_LINE + 1):
        yield line
        while len(line) > _LONGEST_LINE and not line.endswith("\n"):
            line = stream.readline(_LONGEST_LINE + 1)


class Interpreter:
    """`write` gets whole lines, from more than one thread, and must flush them."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self.has_exited = False
        self._output = Output(write)
        self._commands = Commands(self._output)
        self._script_depth = 0

    def run(self, line: str) -> None:
        """Answer one line. Whatever goes wrong is answered with ERROR."""
        try:
            self._answer(line, silent=False)
        except InputError as error:
            self._output.reply([error_line(error)])
        except BrokenPipeError:
            raise
        except Exception as error:
            logging.getLogger(__name__).exception("The command %r failed.", line[:80])
            self._output.reply([error_line(RuntimeError(f"{type(error).__name__}: {error}"))])

    def close(self) -> None:
        self._commands.do_free_tree()

    def _answer(self, line: str, silent: bool) -> None:
        if len(line.removesuffix("\n")) > _LONGEST_LINE:
            raise InputError(f"The line is too long: the limit is {_LONGEST_LINE:,} characters.")
        line = line.strip().removeprefix("\ufeff")
        if not line or line.startswith("#"):
            return
        name, *rest = line.split(maxsplit=1)
        if name == "exit":
            self.has_exited = True
            return
        split = whole_text if name in ("add_info_line", "echo") else split_words
        reply = self._dispatch(name, split("".join(rest)))
        if not silent:
            self._output.reply([f"{name} ok!"] if reply is None else reply)
        self._commands.after_reply()

    def _dispatch(self, name: str, words: list[str]) -> Reply:
        command: Callable[..., Reply] | None = getattr(self._commands, f"do_{name}", None)
        if command:
            try:
                inspect.signature(command).bind(*words)
            except TypeError:
                raise InputError(f"{name} has the wrong number of arguments.") from None
            return command(*words)
        if name in TREE_COMMANDS:
            self._commands.script.run(name, words)
        elif name in ("load_script", "load_script_silent"):
            self._run_script(words, silent=name != "load_script")
        elif name not in _IGNORED:
            raise InputError(f'Unknown command "{name[:40]}".')
        return None

    def _run_script(self, words: list[str], silent: bool) -> None:
        """The first error ends the script: the commands after it would work on the wrong tree."""
        if len(words) != 1:
            raise InputError("Name one script, in double quotes if its path has blanks.")
        if self._script_depth >= _DEEPEST_SCRIPT:
            raise InputError(f"Scripts load each other more than {_DEEPEST_SCRIPT} deep.")
        self._script_depth += 1
        try:
            for number, line in enumerate(read_text(words[0]).split("\n"), 1):
                try:
                    if not self.has_exited:
                        self._answer(line, silent)
                except InputError as error:
                    raise InputError(f"{words[0]}, line {number}: {error}") from None
        finally:
            self._script_depth -= 1
