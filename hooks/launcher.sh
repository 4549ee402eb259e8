#!/bin/sh
# Written by `tss install`. A search is mostly start-up time, so the usual case runs only builtins.
self=@PATH@
[ "$0" -ef "$self" ] || self=$0
case $self in */*) ;; *) self=./$self ;; esac
while [ -L "$self" ] && target=$(command -p readlink "$self"); do
    case $target in /*) self=$target ;; *) self=${self%/*}/$target ;; esac
done
python=@PYTHON@
[ -x "$python" ] || python=$(command -v python3)
# A relative entry of PATH would find a program in the working folder.
case $python in /* | ?:*) exec "$python" -I -S "${self%/*}/start.py" @NAME@ "$@" ;; esac

echo "@NAME@ cannot start: its Python is gone, and there is no python3 on PATH." >&2
echo "  @REPAIR@" >&2
exit 1
