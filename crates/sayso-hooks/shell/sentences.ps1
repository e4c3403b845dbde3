# Automatic mode. Enter is hooked, since PSReadLine takes `what's` for an unfinished line.

# The same test as `gate::worth_asking`. It starts no process.
function global:__sayso_worth_asking([string]$line) {
    $first = $line.Split(' ')[0]
    if ($first -cmatch '^$|[=/$(){}[\]<>!#";|&~%\\`*?@]|^[-''.+^:]' -and $first -cnotmatch '^[a-zA-Z]+\?$') { return $false }
    $isKnown = $first -notmatch '\?' -and $ExecutionContext.InvokeCommand.GetCommand($first, 'All')
    if (-not $isKnown -and $first -notin 'if', 'for', 'foreach', 'while', 'function', 'try', 'switch', 'exit') { return $true }
    if ($__sayso_quiet.Contains(" $first ")) { return $false }
    $head = ($line -csplit '["|;<>&]| [''#]', 2)[0]
    if ($head -cmatch '[^\x00-\x7f]|[a-zA-Z]''[a-zA-Z]') { return $true }
    $words = $head.Split(' ', [StringSplitOptions]::RemoveEmptyEntries)
    if ($words.Count -lt 3) { return $false }
    if ($head -cmatch '[a-zA-Z]\?$') { return $true }
    for ($index = 1; $index -lt $words.Count; $index++) {
        if ($__sayso_cues.Contains(" $($words[$index]) ")) { return $true }
    }
    $false
}

if ((Get-PSReadLineKeyHandler -Chord Enter).Function -eq 'AcceptLine') {
    Set-PSReadLineKeyHandler -Chord Enter -BriefDescription sayso -ScriptBlock {
        $line = $cursor = $null
        [Microsoft.PowerShell.PSConsoleReadLine]::GetBufferState([ref]$line, [ref]$cursor)
        if (-not $__sayso.Paused -and (__sayso_worth_asking $line)) {
            $command = try { $ExecutionContext.InvokeCommand.GetCommand($line.Split(' ')[0], 'All') } catch { $null }
            $kind = if ($command -and -not $command.Source -and $command.Options -eq 'None') { 'alias' } elseif ($command) { 'builtin' } else { 'none' }
            $code = $ExecutionContext.SessionState.PSVariable.GetValue('global:LASTEXITCODE')
            $env:SAYSO_LINE = $line
            $request = & (__sayso_find) --internal-route powershell $kind
            $env:SAYSO_LINE, $global:LASTEXITCODE = $null, $code
            if ($request) { [Microsoft.PowerShell.PSConsoleReadLine]::Replace(0, $line.Length, $request) }
        }
        [Microsoft.PowerShell.PSConsoleReadLine]::AcceptLine()
    }
}
