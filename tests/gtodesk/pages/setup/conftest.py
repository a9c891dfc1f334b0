import pytest

from gtodesk.pages.setup.page import SetupPage
from gtodesk.state.draft import Draft
from gtodesk.state.study import Study
from tests.support.window import RIVER


@pytest.fixture
def draft():
    return Draft(RIVER)


@pytest.fixture
def show(qtbot):
    def show(widget, width=480, height=560):
        qtbot.addWidget(widget)
        widget.resize(width, height)
        widget.show()
        return widget

    return show


@pytest.fixture
def page(show, desk, draft):
    return show(SetupPage(desk, Study(draft)), 1208, 626)
