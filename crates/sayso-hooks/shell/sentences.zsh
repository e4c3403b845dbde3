# Automatic mode. Enter is hooked, since `what's` and `hi?` fail before any not-found handler.

# The same test as `gate::worth_asking`. It starts no process.
function __sayso_worth_asking {
    emulate -L zsh
    local first=${1%% *} head
    case $first in '' | *[]\[=/\$\(\)\{\}\<\>\!\#\"\;\|\&\~%\\\`]* | [-\'.+\^:]*) return 1 ;; esac
    builtin whence -- $first > /dev/null || [[ -d $first ]] || return 0
    [[ $__sayso_quiet != *" $first "* ]] || return
    head=${${1%%[\"\|\;\<\>\&]*}%% [\'\#]*}
    [[ $head != (*[^[:ascii:]]*|*[a-zA-Z]\'[a-zA-Z]*) ]] || return 0
    local -a words=(${(s: :)head})
    (( $#words >= 3 )) || return
    [[ $head != *[a-zA-Z]\? ]] || return 0
    shift words
    words=(${words:*__sayso_cue_list})
    (( $#words ))
}

function __sayso_accept {
    local line kind
    if [[ $CONTEXT == start && -z $__sayso_paused && ${#BUFFER} -le 4096 ]] && __sayso_worth_asking "$BUFFER"; then
        kind=$(builtin whence -w -- "${BUFFER%% *}")
        line=$(SAYSO_LINE=$BUFFER command "$__sayso_program" --internal-route zsh "${kind##* }") && BUFFER=$line
    fi
    zle __sayso_earlier_accept -- "$@"
}

function __sayso_hook_enter {
    typeset -ga __sayso_cue_list=(${(s: :)__sayso_cues})
    (( ! $+widgets[__sayso_earlier_accept] )) || return 0
    zle -A accept-line __sayso_earlier_accept
    zle -N accept-line __sayso_accept
}
