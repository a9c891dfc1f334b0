"""Collects whatever goes wrong, on any thread: exceptions, Python's and Qt's warnings, and logged errors."""

import logging
import re
import sys
import threading
import traceback
import warnings
from contextlib import contextmanager
from unittest import mock

from PySide6.QtCore import QtMsgType, qInstallMessageHandler

_OF_THE_OFFSCREEN_PLATFORM = "This plugin does not support"


class Witness(logging.Handler):
    """`faults` holds the first report of each kind, which ends with what `circumstances` gave then."""

    def __init__(self, circumstances, on_fault):
        super().__init__(logging.ERROR)
        self.faults = {}
        self._circumstances, self._on_fault = circumstances, on_fault

    @contextmanager
    def watching(self):
        earlier = qInstallMessageHandler(self._qt_message)
        logging.getLogger().addHandler(self)
        try:
            with (
                warnings.catch_warnings(action="always"),
                mock.patch.object(warnings, "showwarning", self._warning),
                mock.patch.object(sys, "excepthook", lambda _, error, __: self.exception(error)),
                mock.patch.object(sys, "unraisablehook", lambda fault: self.exception(fault.exc_value)),
                mock.patch.object(threading, "excepthook", lambda fault: self.exception(fault.exc_value)),
            ):
                yield
        finally:
            logging.getLogger().removeHandler(self)
            qInstallMessageHandler(earlier)

    def exception(self, error):
        place = "".join(traceback.format_tb(error.__traceback__)[-1:])
        self._record(type(error).__name__ + place, "".join(traceback.format_exception(error, limit=-12)))

    def emit(self, record):
        self._record(record.msg, self.format(record))

    def _warning(self, message, category, filename, line, *_):
        self._record((filename, line), f"{_stack()}{category.__name__}: {message}\n")

    def _qt_message(self, level, _, text):
        if level != QtMsgType.QtDebugMsg and _OF_THE_OFFSCREEN_PLATFORM not in text:
            self._record(re.sub(r"\w*\d\w*", "", text), f"{_stack()}Qt: {text}\n")

    def _record(self, kind, report):
        if kind not in self.faults:
            self.faults[kind] = report + self._circumstances()
            self._on_fault(self.faults[kind])


def _stack():
    return "".join(traceback.format_stack(limit=12)[:-2])
