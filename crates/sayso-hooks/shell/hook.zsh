typeset -g __sayso_paused __sayso_line __sayso_status __sayso_running __sayso_entered __sayso_lent_comments

function __sayso_preexec {
    __sayso_entered=$1
    case $1 in
        ' '*) __sayso_running= __sayso_line= ;;
        sayso | 'sayso '* | *[\|\&\;]' sayso '*) __sayso_running= ;;
        *) [[ -n $__sayso_paused ]] || __sayso_running=$1 ;;
    esac
}

function __sayso_precmd {
    local before=$?
    [[ -z $__sayso_lent_comments ]] || { unsetopt interactive_comments; __sayso_lent_comments= }
    [[ -z $__sayso_running ]] || __sayso_line=$__sayso_running __sayso_status=$before __sayso_running=
}

# Writes what the shell knows to a file, which sayso replaces with what the shell is to do.
function __sayso_tell {
    emulate -L zsh
    __sayso_file=$XDG_RUNTIME_DIR
    [[ -O $__sayso_file ]] || __sayso_file=${XDG_CACHE_HOME:-$HOME/.cache}
    __sayso_file+=/sayso/shells
    [[ -d $__sayso_file ]] || (umask 077 && command mkdir -p -- $__sayso_file)
    __sayso_file+=/$$.$RANDOM$RANDOM
    {
        builtin printf '%s\0' shell zsh line "$__sayso_line" status "$__sayso_status" typed "$__sayso_typed" running "$__sayso_entered"
        builtin printf 'alias %s\0%s\0' "${(@kv)aliases}"
        builtin printf 'expanded\0%s\0' "${(@k)galiases}"
        builtin printf 'function %s\0%s\0' "${(@kv)functions}"
    } >| $__sayso_file
} 2> /dev/null

# It runs under the user's own options, so that a sourced file may change them.
function __sayso_call {
    local __sayso_file= __sayso_word= __sayso_value= __sayso_result= __sayso_ran=
    local -a __sayso_steps
    __sayso_tell
    SAYSO_HOOK=$__sayso_file command "$__sayso_program" "$@"
    __sayso_result=$?
    [[ -f $__sayso_file ]] || return $__sayso_result
    while IFS= builtin read -r -d '' -u 3 __sayso_word && IFS= builtin read -r -d '' -u 3 __sayso_value; do
        case $__sayso_word in
            cd) builtin cd -- "$__sayso_value" || __sayso_result=$? ;;
            export) builtin export -- "$__sayso_value" ;;
            unset) builtin unset -- "$__sayso_value" ;;
            history) __sayso_ran=$__sayso_value; builtin print -rs -- "$__sayso_ran" ;;
            run) __sayso_steps+=("$__sayso_value") ;;
            insert) __sayso_insert=$__sayso_value ;;
            paused) __sayso_paused=$__sayso_value __sayso_line= ;;
        esac
    done 3< "$__sayso_file"
    command rm -f -- "$__sayso_file"
    [[ -z $__sayso_ran || -n $__sayso_paused ]] || __sayso_running=$__sayso_ran
    set --
    for __sayso_value in "${__sayso_steps[@]}"; do
        builtin eval -- "$__sayso_value" || return
    done
    return $__sayso_result
}

function sayso {
    __sayso_call "$@"
}

function __sayso_panel {
    local __sayso_typed=$BUFFER __sayso_insert=
    [[ -z $__sayso_paused ]] || return 0
    __sayso_call --internal-panel < /dev/tty
    [[ -z $__sayso_insert ]] || { BUFFER=$__sayso_insert; CURSOR=${#BUFFER} }
    # It was judged as a script, in which the words after `#` are no arguments. That holds until the next prompt.
    [[ $__sayso_insert != *'#'* || -o interactive_comments ]] || { setopt interactive_comments; __sayso_lent_comments=1 }
    zle reset-prompt
}

# Keys are bound at the first prompt, when the start-up files have bound theirs.
function __sayso_bind {
    emulate -L zsh
    precmd_functions=(${precmd_functions:#__sayso_bind})
    (( ! $+functions[__sayso_hook_enter] )) || __sayso_hook_enter
    [[ -n $__sayso_key ]] || return 0
    zle -N sayso-panel __sayso_panel
    [[ -n $__sayso_key_is_chosen || $(bindkey $__sayso_key) == *' '(accept-line-and-down-history|self-insert|undefined-key) ]] || return 0
    local keymap
    for keymap in emacs viins vicmd; do bindkey -M $keymap $__sayso_key sayso-panel; done
}

() {
    emulate -L zsh
    typeset -ga preexec_functions=(${preexec_functions:#__sayso_*} __sayso_preexec)
    typeset -ga precmd_functions=(__sayso_bind __sayso_precmd ${precmd_functions:#__sayso_*})
}
