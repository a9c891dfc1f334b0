"""The frame around the pages: tabs, navigation, menus, the run bar and files."""
