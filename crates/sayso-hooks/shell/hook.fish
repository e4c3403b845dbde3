function __sayso_preexec --on-event fish_preexec
    set -g __sayso_running $argv[1]
    set -e __sayso_ran
end

function __sayso_postexec --on-event fish_postexec
    set -l before $status
    set -q __sayso_ran; or set -l __sayso_ran $argv[1]
    test -n "$__sayso_paused"; and return
    switch $__sayso_ran
        case ' *'
            set -g __sayso_line ''
        case sayso 'sayso *' '*| sayso *' '*& sayso *' '*; sayso *' ''
        case '*'
            set -g __sayso_line $__sayso_ran
            set -g __sayso_status $before
    end
end

# The functions that did not come with fish. Reading the others would load them all.
function __sayso_user_functions
    set -l stock $__fish_data_dir/functions/*.fish (status list-files functions 2>/dev/null)
    set stock (string replace -r '.*/(.*)\.fish$' '$1' -- $stock | string escape --style=regex | string join '|')
    functions -an | string match -rv "^(?:$stock|_*fish_.*)\$"
end

# Runs sayso with a file of what the shell knows, which sayso replaces with what the shell is to do.
function __sayso_call --no-scope-shadowing
    set -l __sayso_file $HOME/.cache
    test -n "$XDG_CACHE_HOME"; and set __sayso_file $XDG_CACHE_HOME
    test -O "$XDG_RUNTIME_DIR"; and set __sayso_file $XDG_RUNTIME_DIR
    set __sayso_file $__sayso_file/sayso/shells
    test -d $__sayso_file; or command sh -c 'umask 077 && mkdir -p -- "$0"' $__sayso_file 2>/dev/null
    if not test -w $__sayso_file
        command $__sayso_program $argv
        return
    end
    set __sayso_file $__sayso_file/$fish_pid.(random)(random)
    begin
        printf '%s\0' shell fish line "$__sayso_line" status "$__sayso_status" typed "$__sayso_typed" running "$__sayso_running" functions
        functions -- (__sayso_user_functions)
    end >$__sayso_file 2>/dev/null
    SAYSO_HOOK=$__sayso_file command $__sayso_program $argv
    set -l __sayso_result $status
    set -l __sayso_steps
    while read -lz __sayso_word; and read -lz __sayso_value
        switch $__sayso_word
            case cd
                cd $__sayso_value; or set __sayso_result $status
            case export
                set -gx (string split -m 1 -f 1 = -- $__sayso_value) (string split -m 1 -f 2 = -- $__sayso_value | string collect -a)
            case unset
                set -eg $__sayso_value
            case history
                __sayso_remember $__sayso_value
            case run
                set -a __sayso_steps $__sayso_value
            case insert
                commandline -r -- $__sayso_value
            case paused
                set -g __sayso_paused $__sayso_value
                set -g __sayso_line ''
        end
    end <$__sayso_file
    command rm -f -- $__sayso_file
    for __sayso_step in $__sayso_steps
        eval $__sayso_step; or return
    end
    return $__sayso_result
end

function __sayso_remember
    set -g __sayso_ran $argv[1]
    if not string match -q '3.*' $version
        builtin history append -- $argv[1]
    else if test -z "$fish_private_mode"
        # fish 3 adds entries only by merging its file.
        set -q fish_history; or set -l fish_history fish
        test -n "$fish_history"; or return
        set -l file $__fish_user_data_dir/{$fish_history}_history
        builtin history save
        # It merges at most once a second, and within that second it dates its entries ahead.
        set -l latest (command tail -n 40 $file 2>/dev/null | string match -r '^ *when: (\d+)$')[-1] 0
        test $latest[1] -gt (command date +%s); and command sleep 1
        set -l text (string replace -a \\ \\\\ -- $argv[1] | string join '\n')
        printf '- cmd: %s\n  when: %s\n' $text (command date +%s) >>$file
        builtin history merge
    end
end

function sayso
    __sayso_call $argv
end

function __sayso_panel
    test -n "$__sayso_paused"; and return
    set -l __sayso_typed (commandline | string collect)
    __sayso_call --internal-panel </dev/tty
    commandline -f repaint
end

# Keys are bound at the first prompt, when the start-up files have bound theirs.
function __sayso_bind --on-event fish_prompt
    functions -e __sayso_bind
    functions -q __sayso_hook_enter; and __sayso_hook_enter
    test -n "$__sayso_key"; or return
    for mode in default insert
        if test -n "$__sayso_key_is_chosen"; or not bind -M $mode --user $__sayso_key &>/dev/null
            bind -M $mode $__sayso_key __sayso_panel
        end
    end
end
