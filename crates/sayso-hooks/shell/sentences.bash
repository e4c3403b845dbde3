# shellcheck shell=bash disable=SC2154,SC2016
# Automatic mode. Enter is hooked, since `what's` and `hi?` fail before any not-found handler.

# The same test as `gate::worth_asking`. It starts no process.
function __sayso_worth_asking {
    local first=${1%% *} head word IFS=' '
    case $first in '' | *[]\[=/\$\(\){}\<\>\!#\"\;\|\&~%\\\`]* | [-\'.+^:]*) return 1 ;; esac
    builtin type -t -- "$first" > /dev/null || [[ -d $first ]] || return 0
    [[ $__sayso_quiet != *" $first "* ]] || return
    head=${1%%[\"\|\;\<\>\&]*}
    head=${head%% [\'#]*}
    case $head in
        *[![:ascii:]]* | *[[:alpha:]]\'[[:alpha:]]*) return 0 ;;
        *' '[!\ ]*' '[!\ ]*) [[ $head != *[[:alpha:]]\? ]] || return 0 ;;
        *) return 1 ;;
    esac
    head=${head#* }
    for word in ${head//[*?[(]/_}; do
        [[ $word != [[:lower:]]* || $__sayso_cues != *" $word "* ]] || return 0
    done
    return 1
}

# Sets __sayso_text to the line that hands a sentence to sayso, and fails for a command.
function __sayso_route {
    [[ ! $__sayso_paused && ${#1} -le 4096 ]] && __sayso_worth_asking "$1" &&
        __sayso_text=$(SAYSO_LINE=$1 command "$__sayso_program" --internal-route bash "$(builtin type -t -- "${1%% *}")")
}

# Only a prompt's first line is looked at: not the rest of a here-document, nor what `read -e` asks for.
function __sayso_accept {
    local __sayso_text
    # A later start-up file may have replaced PROMPT_COMMAND.
    [[ ${PROMPT_COMMAND[*]-} == *__sayso_prompt* ]] || __sayso_watch_prompt
    if [[ $__sayso_at_prompt ]] && __sayso_route "$READLINE_LINE"; then READLINE_LINE=$__sayso_text; fi
    __sayso_at_prompt=
}

function __sayso_prompt {
    local __sayso_before=$? __sayso_text
    [[ $__sayso_at_prompt ]] || __sayso_ended_with=$__sayso_before
    __sayso_at_prompt=1
    # Before 4.4, a hook on Enter repeats the prompt. There a sentence is caught once it has failed.
    if ((__sayso_before == 127 && __sayso_bash < 404)) && __sayso_recall 1 && [[ $__sayso_text != "${__sayso_tried-}" ]]; then
        __sayso_tried=$__sayso_text
        if __sayso_route "$__sayso_text"; then builtin eval -- "$__sayso_text"; fi
    fi
    return $__sayso_before
}

function __sayso_watch_prompt {
    __sayso_at_prompt=1
    # An exported one also reaches shells that lack the function.
    PROMPT_COMMAND='${__sayso_at_prompt+__sayso_prompt}'${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}
}

[[ ${PROMPT_COMMAND[*]-} == *__sayso_prompt* ]] || __sayso_watch_prompt
if ((__sayso_bash >= 404)) && [[ -o emacs || -o vi ]]; then
    __sayso_text=$(builtin bind -q accept-line)
    for __sayso_keymap in emacs vi-insert vi-command; do
        builtin bind -m $__sayso_keymap -x '"\C-x\C-_": __sayso_accept "$_"'
        builtin bind -m $__sayso_keymap '"\C-x\C-^": accept-line'
        for __sayso_enter in '"\C-m"' '"\C-j"'; do
            # A key that the user has bound to something else stays so.
            [[ $__sayso_text != *"$__sayso_enter"* ]] ||
                builtin bind -m $__sayso_keymap "$__sayso_enter"': "\C-x\C-_\C-x\C-^"'
        done
    done
fi
