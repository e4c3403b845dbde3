if (-not $ExecutionContext.SessionState.PSVariable.Get('__sayso')) {
    $global:__sayso = @{ Paused = ''; Line = ''; Status = ''; Running = ''; Error = $null; ReadLine = $function:PSConsoleHostReadLine }
}

# The host calls this for each line, after any prompt function, with `$?` still that of the last one.
function global:PSConsoleHostReadLine {
    $succeeded = $?
    if ($__sayso.Running -like ' *') {
        $__sayso.Line = ''
    } elseif ($__sayso.Running -and -not $__sayso.Paused -and $__sayso.Running -notmatch '(^|[|&;] )sayso( |$)') {
        $__sayso.Line = $__sayso.Running
        $code = $ExecutionContext.SessionState.PSVariable.GetValue('global:LASTEXITCODE')
        $isMissing = $Error.Count -and $Error[0] -ne $__sayso.Error -and $Error[0].FullyQualifiedErrorId -eq 'CommandNotFoundException'
        $__sayso.Status = if ($succeeded) { 0 } elseif ($isMissing) { 127 } elseif ($code) { $code } else { 1 }
    }
    $__sayso.Error = if ($Error.Count) { $Error[0] }
    $__sayso.Running = & $__sayso.ReadLine
    $__sayso.Running
}

# Writes what the shell knows to a file, which sayso replaces with what the shell is to do.
function global:__sayso_tell([string]$typed) {
    $folder = if ($env:XDG_CACHE_HOME) { $env:XDG_CACHE_HOME } else { "$HOME/.cache" }
    if ($env:XDG_RUNTIME_DIR -and [IO.Directory]::Exists($env:XDG_RUNTIME_DIR)) { $folder = $env:XDG_RUNTIME_DIR }
    $known = [Collections.Generic.List[string]]('shell', 'powershell', 'line', $__sayso.Line, 'status', $__sayso.Status, 'typed', $typed, 'running', $__sayso.Running)
    foreach ($command in $ExecutionContext.InvokeCommand.GetCommands('*', 'Alias, Function', $true)) {
        $isBuiltIn = $command.Options -ne 'None' -or $command.Name -in 'help', 'Clear-Host', 'oss', 'Pause', 'mkdir', 'exec'
        if (-not $isBuiltIn -and -not $command.Source) {
            $known.AddRange([string[]]("$("$($command.CommandType)".ToLower()) $($command.Name)", $command.Definition))
        }
    }
    try {
        $folder += '/sayso/shells'
        if (-not [IO.Directory]::Exists($folder)) { sh -c 'umask 077 && mkdir -p -- "$0"' $folder 2> $null }
        [IO.File]::WriteAllText(($env:SAYSO_HOOK = "$folder/$PID.$([Guid]::NewGuid())"), $known -join "`0")
    } catch {
        $env:SAYSO_HOOK = $null
    }
}

function global:__sayso_obey {
    $file, $env:SAYSO_HOOK = $env:SAYSO_HOOK, $null
    if (-not $file) { return }
    $orders = [IO.File]::ReadAllText($file).Split("`0")
    [IO.File]::Delete($file)
    for ($index = 1; $index -lt $orders.Count; $index += 2) {
        $value = $orders[$index]
        switch ($orders[$index - 1]) {
            'cd' { Set-Location -LiteralPath $value }
            'export' { $name, $value = $value -split '=', 2; [Environment]::SetEnvironmentVariable($name, $value) }
            'unset' { Remove-Item -LiteralPath "Env:$value" -ErrorAction Ignore }
            'history' { [Microsoft.PowerShell.PSConsoleReadLine]::AddToHistory(($__sayso.Running = $value)) }
            'run' { . ([scriptblock]::Create($value)) }
            'insert' {
                [Microsoft.PowerShell.PSConsoleReadLine]::RevertLine()
                [Microsoft.PowerShell.PSConsoleReadLine]::Insert($value)
            }
            'paused' { $__sayso.Paused, $__sayso.Line = $value, '' }
        }
    }
}

function global:__sayso_find { $ExecutionContext.InvokeCommand.GetCommand($__sayso_program, 'Application') }

function global:sayso {
    __sayso_tell ''
    try {
        if ($MyInvocation.ExpectingInput) { $input | & (__sayso_find) @args } else { & (__sayso_find) @args }
    } finally {
        __sayso_obey
    }
    # A function cannot fail in any other way that `&&` sees.
    if ($LASTEXITCODE -and $MyInvocation.Line -match 'sayso.*&&') { throw "sayso ended with status $LASTEXITCODE" }
}

if ($__sayso_key -and ($__sayso_key_is_chosen -or -not @(Get-PSReadLineKeyHandler -Chord $__sayso_key).Where({ $_.Group -eq 'Custom' }))) {
    Set-PSReadLineKeyHandler -Chord $__sayso_key -BriefDescription sayso -ScriptBlock {
        if ($__sayso.Paused) { return }
        $typed = $cursor = $null
        [Microsoft.PowerShell.PSConsoleReadLine]::GetBufferState([ref]$typed, [ref]$cursor)
        [Microsoft.PowerShell.PSConsoleReadLine]::SetCursorPosition(0)
        __sayso_tell $typed
        $start = [Diagnostics.ProcessStartInfo]::new((__sayso_find).Source, '--internal-panel')
        $start.WorkingDirectory = $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath
        [Diagnostics.Process]::Start($start).WaitForExit()
        # The screen may have scrolled.
        [Microsoft.PowerShell.PSConsoleReadLine]::InvokePrompt($null, [Console]::CursorTop - (Get-PSReadLineOption).ExtraPromptLineCount)
        [Microsoft.PowerShell.PSConsoleReadLine]::SetCursorPosition($cursor)
        __sayso_obey
    }
}
