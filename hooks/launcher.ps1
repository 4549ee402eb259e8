# Written by `tss install`. Not a .cmd file: cmd.exe would run whatever follows an & in a query.
$python = @PYTHON@
if (-not (Test-Path -LiteralPath $python)) { $python = 'python' }
$library = [IO.Path]::Combine((Split-Path -Parent $PSScriptRoot), 'lib', '@LIBRARY_NAME@')
& $python -I -S -c "@START@" $library @args
exit $LASTEXITCODE
