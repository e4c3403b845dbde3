# Automatic mode. Enter is hooked, since `what's` and `hi?` fail before any not-found handler.

# The same test as `gate::worth_asking`. It starts no process.
function __sayso_worth_asking --argument-names line
    set -l first
    set -l head
    string match -qr '^(?=(?<first>[^ =/$(){}[\]<>!#";|&~%\\\\`\'.+^:-][^ =/$(){}[\]<>!#";|&~%\\\\`\n]*)(?: |\z))(?<head>(?:(?! [\'#])[^"|;<>&])*)' -- $line
    or return
    type -q -- $first; or abbr -q -- $first; or test -d $first; or return 0
    string match -q "* $first *" $__sayso_quiet; and return 1
    string match -qr '[^[:ascii:]]|[a-zA-Z]\'[a-zA-Z]' -- $head; and return
    set -l words
    string match -qra '(?<words>[^ ]+)' -- $head
    set -q words[3]; or return
    string match -qr '[a-zA-Z]\?$' -- $head; and return
    for word in $words[2..]
        contains -- $word $__sayso_cue_list; and return
    end
    return 1
end

# Its arguments are what Enter did before.
function __sayso_accept
    set -l line (commandline)
    if test -z "$__sayso_paused"; and not set -q line[2]; and __sayso_worth_asking "$line"; and test "$(status current-command)" != read
        set -l first (string split -f 1 ' ' -- $line)
        set -l kind (type -t -- $first 2>/dev/null)
        test "$kind" = function; and not contains -- $first (__sayso_user_functions); and set kind builtin
        abbr -q -- $first; and set kind alias
        set line (SAYSO_LINE=$line command $__sayso_program --internal-route fish "$kind"); and commandline -r -- $line
    end
    for action in $argv
        if test $action = execute; or contains -- $action (bind -f)
            commandline -f $action
        else
            eval $action
        end
    end
end

function __sayso_hook_enter
    set -g __sayso_cue_list (string split -n ' ' $__sayso_cues)
    for mode in default insert
        for key in \r \n
            set -l actions execute
            set -l bound (bind -M $mode --user $key 2>/dev/null)
            string match -q '*__sayso_accept*' -- "$bound"; and continue
            test -n "$bound"; and set actions (string replace -r '^bind (-[Mm] \S+ )*\S+ ' '' -- $bound)
            # In vi mode, Enter also returns to inserting.
            set -l next (string match -q '*vi*' -- "$fish_key_bindings"; and printf '%s\n' -m insert)
            bind -M $mode $next $key "__sayso_accept $actions"
        end
    end
end
