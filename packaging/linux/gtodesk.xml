<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gtodesk-session">
    <comment>GTO Desk session</comment>
    <icon name="gtodesk"/>
    <glob pattern="*.gto"/>
    <magic priority="60">
      <match type="string" offset="0" value="\x89GTO\r\n\x1a\n"/>
    </magic>
  </mime-type>
</mime-info>
