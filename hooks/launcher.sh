#!/bin/sh
# Written by `tss install`. A search is mostly start-up time, so the usual case runs only builtins.
self=${CLAUDE_CONFIG_DIR:-$HOME/.claude}/skill-tools/bin/@NAME@
[ "$0" -ef "$self" ] || self=$0
case $self in /* | ?:*) ;; *) self=$PWD/$self ;; esac
while [ -L "$self" ] && target=$(command -p readlink "$self"); do
    case $target in /*) self=$target ;; *) self=${self%/*}/$target ;; esac
done
python= library= problem="its library is missing"

try_runtime() {
    [ -z "$python" ] && [ -f "${self%/*}/../lib/$2/@MODULE_FILE@" ] || return
    problem="the Python it was installed with is gone, and there is no python3 on PATH"
    # A relative entry of PATH would find a program in the working folder.
    case $1 in /*) [ -x "$1" ] && python=$1 library=${self%/*}/../lib/$2 ;; esac
}

@RUNTIMES@
[ -n "$python" ] || try_runtime "$(command -v python3)" @LIBRARY@
[ -z "$python" ] || exec "$python" -I -S -c "@START@" "$library" "$@"

printf '%s\n' "@NAME@ cannot start: $problem." "  @REPAIR@" >&2
exit 1
