# Written by `tss install`. The settings entries run this on Windows when there is no Git Bash.
$runtimes = @(
@RUNTIMES@
    @{ python = 'python'; library = '@LIBRARY@' }
)
foreach ($runtime in $runtimes) {
    try {
        & $runtime.python -I -S -c "@RUN_SCRIPT@" $runtime.library "$PSScriptRoot/tss-hook.py"
        if ($LASTEXITCODE -eq 0) { return }
    } catch {} # That Python is not on this machine.
}
$text = [Console]::In.ReadToEnd() -replace ' '
if ($text.Contains('"hook_event_name":"SessionStart"') -and !$text.Contains('"source":"compact"')) {
    '{"systemMessage": "@BROKEN@ (no Python can run its library). @REPAIR@"}'
}
