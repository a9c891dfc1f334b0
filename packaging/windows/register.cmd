@echo off
rem Open this user's .gto files with GTO Desk. --remove undoes that.
setlocal DisableDelayedExpansion
set "classes=HKCU\Software\Classes"
set "program=%~dp0gtodesk-app.exe"
if "%~1"=="--remove" reg delete "%classes%\.gto" /f & reg delete "%classes%\GTODesk.Session" /f & exit /b
if not "%~1"=="" (
    echo Usage: register.cmd [--remove]
    exit /b 2
)
rem Expanded late, an ampersand in the folder's name does not end the command.
setlocal EnableDelayedExpansion
reg add "%classes%\GTODesk.Session" /ve /d "GTO Desk session" /f
if errorlevel 1 exit /b
reg add "%classes%\GTODesk.Session\DefaultIcon" /ve /d "!program!,0" /f
if errorlevel 1 exit /b
reg add "%classes%\GTODesk.Session\shell\open\command" /ve /d "\"!program!\" \"%%1\"" /f
if errorlevel 1 exit /b
reg add "%classes%\.gto" /ve /d GTODesk.Session /f
