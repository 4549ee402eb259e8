#!/bin/sh
# Written by `tss install`. Shell builtins only: a search is mostly start-up time.
python=@PYTHON@
[ -x "$python" ] || python=python3
library=${0%/*/*}/lib/@LIBRARY_NAME@
# Reached through a link or a relative path, $0 does not say where the library is.
case $library in /*) [ -d "$library" ] ;; *) false ;; esac || library=@LIBRARY@

if [ ! -f "$library/@MODULE_FILE@" ]; then
    problem="its library is missing"
elif ! command -v "$python" >/dev/null; then
    problem="the Python it was installed with is gone, and there is no python3 on PATH"
else
    exec "$python" -I -S -c "@START@" "$library" "$@"
fi
printf '%s\n' "@NAME@ cannot start: $problem." "  @REPAIR@" >&2
exit 1
