# PyInstaller's recipe for the one-folder bundle. make_bundle.py runs it, in an environment of its own.

import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.append(SPECPATH)
from icon import write_icon
from notices import write_notices

# Every Linux has these, and an older copy would break the system's graphics drivers.
LEFT_TO_THE_SYSTEM = ("libstdc++.so.6", "libgcc_s.so.1", "libgbm.so.1")

work = Path(workpath)
icon = write_icon(work)
analysis = Analysis(
    [str(Path(SPECPATH, name)) for name in ("launch.py", "launch_upi.py")],
    # Pages, commands and the library's public names are imported by name, which no analysis can see.
    hiddenimports=collect_submodules("gtodesk") + collect_submodules("gtosolver"),
    # These include each package's __init__.pyi, in which lazy_loader looks up its exports.
    datas=collect_data_files("gtosolver") + copy_metadata("gtodesk", recursive=True),
    # The cache of compiled kernels is named for a hash of their sources.
    module_collection_mode={"gtosolver.engine.kernels": "py"},
    excludes=["tkinter", "setuptools", "readline", "PySide6.QtNetwork", "numba.np.ufunc.tbbpool"],
)
binaries = [entry for entry in analysis.binaries if entry[0] not in LEFT_TO_THE_SYSTEM]
archive = PYZ(analysis.pure)

# PyInstaller's run-time hooks load Qt and multiprocessing. UPI needs none of them, and must greet at once.
for_upi = [script for script in analysis.scripts if script[0] == "launch_upi"]
with_hooks = [script for script in analysis.scripts if script not in for_upi]

# Windows gives a program either a console or none, so the window and the commands are separate programs.
programs = [
    EXE(archive, scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
    for name, scripts, console in (
        ("gtodesk-app", with_hooks, False),
        ("gtodesk", with_hooks, True),
        ("gtodesk-upi", for_upi, True),
    )
]
folder = COLLECT(*programs, binaries, analysis.datas, name="gtodesk", upx=False)
write_notices(Path(DISTPATH, "gtodesk", "licences"), [*analysis.pure, *binaries])

if sys.platform == "darwin":
    session = "org.gtodesk.session"
    BUNDLE(
        folder,
        Tree(str(Path(DISTPATH, "gtodesk", "licences")), prefix="licences"),
        name="GTO Desk.app",
        icon=icon,
        bundle_identifier="org.gtodesk.app",
        version=metadata.version("gtodesk"),
        info_plist={
            "CFBundleExecutable": "gtodesk-app",
            "LSBackgroundOnly": False,
            "LSMinimumSystemVersion": "13.0",
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "GTO Desk session", "CFBundleTypeRole": "Editor", "LSItemContentTypes": [session]}
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": session,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["gto"]},
                }
            ],
        },
    )
