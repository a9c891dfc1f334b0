#!/usr/bin/env bash
# Put GTO Desk in this user's application menu, and open .gto files with it. --remove undoes that.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/gtodesk.desktop
type=$data/mime/packages/gtodesk.xml
icon=$data/icons/hicolor/scalable/apps/gtodesk.svg

if [ "$*" = --remove ]; then
    rm -f "$entry" "$type" "$icon"
elif [ $# -gt 0 ]; then
    echo "Usage: register.sh [--remove]" >&2
    exit 2
else
    install -D -m 644 "$here/gtodesk.xml" "$type"
    install -D -m 644 "$here/gtodesk.svg" "$icon"
    mkdir -p "$data/applications"
    # A desktop entry escapes a quoted argument twice: as an argument, then as a value.
    program=$(printf %s "$here/gtodesk-app" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v ^Exec= "$here/gtodesk.desktop"; printf 'Exec="%s" %%f\n' "$program"; } >"$entry"
fi
if command -v update-mime-database >/dev/null && [ -d "$data/mime" ]; then
    update-mime-database "$data/mime"
fi
if command -v update-desktop-database >/dev/null && [ -d "$data/applications" ]; then
    update-desktop-database "$data/applications"
fi
