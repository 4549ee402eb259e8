@echo off
rem Written by `tss install`.
setlocal
set "TSS_PYTHON=@PYTHON@"
if not exist "%TSS_PYTHON%" set "TSS_PYTHON=python"
rem One line, because `tss uninstall` deletes this file and cmd.exe reads it as it goes.
(goto) 2>nul & "%TSS_PYTHON%" -I -S -c "@START@" "%~dp0..\lib\@LIBRARY_NAME@" %*
