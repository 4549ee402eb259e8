# Written by `tss install`. The settings entries run this on Windows when there is no Git Bash.
$python = '@PYTHON@'
if (![IO.File]::Exists($python)) { $python = 'python' }
try {
    & $python -I -S "$PSScriptRoot/tss-hook.py" @args
    if ($LASTEXITCODE -eq 0) { return }
} catch {} # There is no such Python.
if (([Console]::In.ReadToEnd() -replace ' ').Contains('"hook_event_name":"SessionStart"')) {
    '{"systemMessage": "@BROKEN@ (no Python runs). @REPAIR@"}'
}
