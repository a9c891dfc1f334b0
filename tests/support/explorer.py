"""Driving the Explore page as a user does."""

from PySide6.QtCore import Qt

from gtodesk.model.draft import Draft
from gtodesk.model.study import Study
from gtodesk.pages.explore.page import ExplorePage
from gtodesk.widgets.style import style_window
from tests.support.window import press, solve, wait_for_end


def page_of(qtbot, workspace, study):
    page = ExplorePage(workspace, study)
    qtbot.addWidget(page)
    style_window(page)
    page.resize(1208, 600)
    page.show()
    return page


class Explorer:
    def __init__(self, qtbot, window, study):
        """`window` is the main window, or the page on its own."""
        self.qtbot, self.window, self.study, self.page = qtbot, window, study, window
        if not isinstance(window, ExplorePage):
            window.show_page("explore")
            self.page = window.page("explore")
        self.settle()

    @classmethod
    def solving(cls, qtbot, window, table):
        return cls(qtbot, window, solve(qtbot, window, table))

    @classmethod
    def alone(cls, qtbot, workspace, table):
        """Without the window around it, which takes longer to build than most tests do to run."""
        study = workspace.add(Study(Draft(table)))
        workspace.solve(study)
        wait_for_end(qtbot, study)
        return cls(qtbot, page_of(qtbot, workspace, study), study)

    @property
    def view(self):
        return self.page.selection.view

    @property
    def grid(self):
        """The grid's figure, once it shows the newest view."""
        self.qtbot.waitUntil(lambda: self.page.grid.hands.view is self.view and not self.page.grid.is_behind)
        return self.page.grid.hands.figure

    def settle(self):
        """Wait for the current line's EVs at the solve's last iteration."""

        def is_current():
            view, solve = self.view, self.study.solve
            if not view or (view.line, view.is_quick) != (self.study.line, solve.is_quick):
                return False
            return view.values_iteration == (view.iteration if view.is_quick else solve.iteration)

        self.qtbot.waitUntil(is_current, timeout=20_000)
        return self.view

    def go(self, line):
        self.study.set_line(line)
        return self.settle()

    def press(self, *keys):
        for key in keys:
            press(self.qtbot, self.window, key)
        return self.study.line

    def click(self, widget, place):
        assert widget.isVisible()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=place)

    def click_step(self, step, action=None, cycle=None):
        steps = self.page.strip.steps
        self.click(steps, steps.point_of(step, action, cycle))
        return self.study.line

    def click_row(self, table, name):
        index = table.model().index(table.rows.columns[0].values.tolist().index(name), 0)
        table.scrollTo(index)
        self.click(table.viewport(), table.visualRect(index).center())

    def rows(self, panel):
        """A panel's table as it reads on screen: {first cell: {heading: text}}."""
        table = panel.table
        if self.page.side.tabs.indexOf(panel) >= 0:
            self.page.side.tabs.setCurrentWidget(panel)
        self.qtbot.waitUntil(lambda: table.figure is not None and not panel.is_behind, timeout=20_000)
        names = [column.name for column in table.rows.columns]
        rows = [
            [table.cell_text(row, column) for column in range(len(names))] for row in range(len(table.rows))
        ]
        return {row[0]: dict(zip(names, row, strict=True)) for row in rows}

    def export(self, *path):
        choose_entry(self.page.menu, *path)


def choose_entry(menu, *path):
    """Choose an entry of a menu by the starts of its texts."""
    menu.aboutToShow.emit()
    chosen = []  # Before 6.11, PySide drops a submenu along with the action that gave it.
    for start in path:
        chosen.append(next(each for each in menu.actions() if each.text().startswith(start)))
        menu = chosen[-1].menu()
    chosen[-1].trigger()
