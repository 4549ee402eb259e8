# Written by `tss install`. Not a .cmd file: cmd.exe would run whatever follows an & in a query.
$runtimes = @(
@RUNTIMES@
)
$runtime = @{ python = 'python'; library = '@LIBRARY@' }
foreach ($one in $runtimes) { if ([IO.File]::Exists($one.python)) { $runtime = $one; break } }
& $runtime.python -I -S -c "@START@" "$PSScriptRoot/../lib/$($runtime.library)" @args
exit $LASTEXITCODE
