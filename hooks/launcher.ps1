# Written by `tss install`. Not a .cmd file: cmd.exe would run whatever follows an & in a query.
$python = '@PYTHON@'
if (![IO.File]::Exists($python)) { $python = 'python' }
& $python -I -S "$PSScriptRoot/start.py" tss-search @args
exit $LASTEXITCODE
