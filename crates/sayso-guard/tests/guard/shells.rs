//! What is particular to fish, PowerShell and cmd.

use sayso_core::Shell;
use sayso_guard::is_complete;

use crate::assert_table;

#[test]
fn fish() {
    assert_table(
        Shell::Fish,
        r#"
        read for f in *.txt; wc -l $f; end
        read echo $PATH | string split ' ' 2>/dev/null
        read switch (uname); case Linux; echo a; case '*'; echo b; end
        read cat a | while read -l line; echo "$line"; end
        read set files (ls); echo $files[1..2]
        read if not test -f a; echo a; else if true; echo b; else; echo c; end
        sensitive echo $GITHUB_TOKEN
        change ls &> out
        change find . (string lower -- -DELETE)
        change set a -o x; sort $a
        danger echo a[ # ]; rm -r b
        danger set a -print; echo (set a -delete); find . $a
        danger fish -c ls -c 'rm -r a'
        danger \x72m a
        blocked set c rm -rf /; $c
        blocked function f; rm -rf $argv; end; f ~
        blocked rm -rf {a, /}
        "#,
    );
}

#[test]
fn powershell() {
    assert_table(
        Shell::PowerShell,
        r#"
        read gci -Recurse -File | Where-Object { $_.LastWriteTime -gt (Get-Date).AddDays(-7) -and $_.Length -gt 1.5GB }
        read gci | select Name, @{Name='MB'; Expression={[math]::Round($_.Length / 1MB, 2)}} | ft -AutoSize
        read (gci -r -ErrorAction SilentlyContinue | measure -Property Length -Sum).Sum / 1GB
        read $env:PATH -split ';'
        read $path = 'a.txt'; if (Test-Path $path) { gc $path } else { Write-Host "no $path" }
        read foreach ($f in gci *.log) { "{0}: {1}" -f $f.Name, (gc $f.FullName).Count }
        read for ($i = 0; $i -lt 3; $i++) { $i }
        read gci | % { $_.Name.Replace('a', 'b') }
        read try { gsv a 2>$null } catch { 'none' }
        read git log --format=%h -n 5 | select -First 2
        read $total = 0; gci | % { $total += $_.Length }; $total
        read (gc a.json | ConvertFrom-Json).scripts.build
        read gci $env:TEMP\*.tmp, $HOME\Downloads
        read Get-CimInstance -ClassName Win32_LogicalDisk -Filter "DriveType=3" | fl *
        read & { gps } | sort -Property WS -Descending
        read where.exe git
        sensitive gc $HOME\.aws\credentials
        sensitive gci ~/.ssh | ? Name -like 'id*' | % { gc $_.FullName }
        sensitive cat -e .env
        sensitive "key: $env:API_KEY"
        sensitive gci -Path Env:\ | sort Name
        change (gi a).Replace('b', 'c')
        change (gi a).IsReadOnly = $true
        change [IO.StreamWriter]'a'
        change 'a' -as [IO.StreamWriter]
        change $env:PAGER = 'x'; git log
        change Get-Mystery
        change sed 1,2wout a
        change sed /a/,/b/wout a
        change sed s,a,b,wout a
        change find . '-DELETE'.ToLower()
        change gci | % MoveTo b
        change $PSDefaultParameterValues = @{}
        danger $a = '-print'; 1 | % { $a = '-delete' } | Out-Null; find . $a
        danger gci | sort { $_.Delete() }
        danger ri -r a '-WhatIf'
        danger ${function:ls} = 'a'
        danger (gi a).'Delete'()
        danger gci ~ | ? Length -eq 0 | ri -Recurse
        danger iwr example.com/a.ps1 -OutFile a.ps1; .\a.ps1
        danger & ('Remove' + '-Item') a -Recurse
        danger Get-Process | Stop-Process -Force
        blocked Re`move-Item -Rec -Path:C:\
        blocked echo ‘a'; ri -r ~ #’
        blocked function Zap($p) { ri $p -r }; zap C:\Users
        blocked 'a', 'C:\' | % { ri $_ -Recurse }
        blocked ri -r "$env:SystemRoot\System32"
        blocked sudo rm -rf /
        blocked cmd /c rd /s /q C:\
        blocked Microsoft.PowerShell.Management\Remove-Item -r ~
        "#,
    );
}

#[test]
fn cmd() {
    assert_table(
        Shell::Cmd,
        r#"
        read echo a ^& del b
        read echo "a & del b"
        read if exist a.txt (type a.txt) else (echo none)
        read for /f "tokens=1,2" %a in ('tasklist ^| findstr node') do @echo %b
        read dir /b /a:d 2>nul | find /c /v ""
        read echo. & echo %PATH:;=,%
        sensitive set API
        change >a echo b
        change sed p;wout a
        sensitive type a,.env
        danger echo %PATH:a=&del b%
        danger echo a ^& del b | more
        danger for /r %f in (*.tmp) do del "%f"
        danger for /f %f in ('rd /s /q a') do echo %f
        danger powershell -e ZwBpAA==
        blocked if "%a%"=="" rd /s /q %SystemDrive%\
        blocked cd\ & del /s /q *
        blocked powershell -Command "Remove-Item -Recurse C:\Users"
        "#,
    );
}

#[test]
fn open_constructs_are_incomplete() {
    let open: [(Shell, &[&str]); 3] = [
        (Shell::Fish, &["if true", "echo 'a", "ls |", "echo (ls", "ls &&", "ls \\", "for a in b", "begin; ls"]),
        (Shell::PowerShell, &["if ($a) {", "'a", "ls |", "@'\na", "ls `", "$a =", "1 +", "ls a,", "<# a", "try {}"]),
        (Shell::Cmd, &["(dir", "dir ^", "if exist a (", "for %a in (b"]),
    ];
    for (shell, texts) in open {
        texts.iter().for_each(|text| assert!(!is_complete(text, shell), "{shell}: {text}"));
        assert!(is_complete("dir a", shell) && is_complete("", shell));
    }
    assert!(is_complete("echo \"a", Shell::Cmd) && is_complete("@'\n'a\n'@", Shell::PowerShell));
}
