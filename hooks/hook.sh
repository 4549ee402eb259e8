#!/bin/sh
# Written by `tss install`. Claude Code blocks the prompt when a hook exits 2, so this does not
# `exec`: whatever becomes of Python, the exit code is 0.
library=${0%/*/*}/lib/@LIBRARY_NAME@
case $library in /*) [ -d "$library" ] ;; *) false ;; esac || library=@LIBRARY@

problem="its library is missing"
if [ -f "$library/@MODULE_FILE@" ]; then
    for python in @PYTHON@ python3; do
        "$python" -I -S -c "@START@" "$library" && exit 0
    done
    problem="no Python can run its library"
fi

case $(command -p head -c 65536) in
*'"hook_event_name":"SessionStart"'* | *'"hook_event_name": "SessionStart"'*)
    printf '{"systemMessage": "%s (%s). %s"}\n' "@BROKEN@" "$problem" "@REPAIR@"
    ;;
esac
exit 0
