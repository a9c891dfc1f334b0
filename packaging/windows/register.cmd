@echo off
rem Open this user's .gto files with GTO Desk. --remove undoes that.
setlocal
set "classes=HKCU\Software\Classes"
set "program=%~dp0gtodesk-app.exe"
if "%~1"=="--remove" reg delete "%classes%\.gto" /f & reg delete "%classes%\GTODesk.Session" /f & exit /b
reg add "%classes%\GTODesk.Session" /ve /d "GTO Desk session" /f || exit /b
reg add "%classes%\GTODesk.Session\DefaultIcon" /ve /d "%program%,0" /f || exit /b
reg add "%classes%\GTODesk.Session\shell\open\command" /ve /d "\"%program%\" \"%%1\"" /f || exit /b
reg add "%classes%\.gto" /ve /d GTODesk.Session /f
