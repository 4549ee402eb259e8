@echo off
rem Written by `tss install`.
setlocal
rem Found on PATH alone, because a bare `python` is looked for in the working folder first.
for %%P in (python.exe) do set "TSS_PYTHON=%%~$PATH:P"
if exist "@PYTHON@" set "TSS_PYTHON=@PYTHON@"
if not defined TSS_PYTHON echo tss cannot start: its Python is gone. @REPAIR@ 1>&2 & exit /b 1
rem One line, because `tss uninstall` deletes this file and cmd.exe reads it as it goes.
(goto) 2>nul & "%TSS_PYTHON%" -I -S "%~dp0start.py" tss %*
