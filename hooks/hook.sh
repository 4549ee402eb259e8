#!/bin/sh
# Written by `tss install`. The mod runs this file. The settings entries source it, with its path
# in $h. Claude Code blocks the prompt when a hook exits 2, so this does not `exec`: whatever
# becomes of Python, the exit code is 0.
case $0 in */tss-hook) h=$0 ;; esac
case $h in /* | ?:*) ;; *) h=$PWD/$h ;; esac
export TSS_BIN="${h%/*}"
# 2.1.144 does not name its own process, whose flags say which skills it loads.
case $AI_AGENT in claude-code_*_harness) export CLAUDE_PID="${CLAUDE_PID:-$PPID}" ;; esac
problem="its library is missing"

try_runtime() {
    library=$TSS_BIN/../lib/$2
    [ -f "$library/@MODULE_FILE@" ] || return
    problem="no Python can run its library"
    [ -x "$1" ] && "$1" -I -S -c "@START@" "$library" && exit 0
}

@RUNTIMES@
# A relative entry of PATH would find a program in the working folder.
python=$(command -v python3)
case $python in /*) try_runtime "$python" @LIBRARY@ ;; esac

case $(command -p head -c 65536) in
*'"source":"compact"'* | *'"source": "compact"'*) ;;
*'"hook_event_name":"SessionStart"'* | *'"hook_event_name": "SessionStart"'*)
    printf '{"systemMessage": "%s (%s). %s"}\n' "@BROKEN@" "$problem" "@REPAIR@"
    ;;
esac
exit 0
