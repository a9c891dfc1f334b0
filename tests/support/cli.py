"""Running the command line in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pytest

from gtodesk.cli.main import main


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


def run_cli(*arguments):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:  # noqa: SIM117
        with pytest.raises(SystemExit) as exit_:
            main([str(argument) for argument in arguments])
    return Result(exit_.value.code, out.getvalue(), err.getvalue())
