import subprocess
import sys

START = """
import os, types
from PySide6 import QtCore, QtGui, QtWidgets
from gtodesk import app

def count_unmade_classes(*_):
    print(sum(len(set(dir(each)) - set(vars(each))) for each in (QtCore, QtGui, QtWidgets)), flush=True)

application = app.make_application()
count_unmade_classes()
app.Task = lambda *_: (count_unmade_classes(), os._exit(0))
application.recovery = types.SimpleNamespace(reopen_tabs=lambda: None)
app._get_ready(application)
application.exec()
"""


def test_no_qt_class_is_left_for_the_importing_thread_to_make():
    done = subprocess.run([sys.executable, "-c", START], capture_output=True, timeout=90, check=True)
    at_first, at_the_import = map(int, done.stdout.split())
    assert at_first > at_the_import == 0
