# shellcheck shell=bash disable=SC2154,SC2016
# Nothing here runs between commands: the last line and its status are looked up when sayso is called.

: "${__sayso_bash:=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))}"
: "${__sayso_paused=}" "${__sayso_line=}" "${__sayso_status=}" "${__sayso_unsure=}" "${__sayso_saved:=3}"

# The history does not tell which lines it left out. So each line that runs shifts a bit into __sayso_saved: 1 if the
# history grew. PS0 does this with no command, which a DEBUG trap would see. When a line is left out after one that was
# not, __sayso_saved_status keeps the status of that one.
__sayso_ps0='${__sayso_none[__sayso_saved = (__sayso_saved << 1 | HISTCMD != __sayso_entry) & 3, '
__sayso_ps0+='__sayso_entry = HISTCMD, __sayso_saved == 2 ? __sayso_saved_status = $? : 0, 0]-}'
: "${__sayso_entry:=-1}" "${__sayso_saved_status:=0}"
if ((__sayso_bash >= 404)) && shopt -q promptvars && [[ ${PS0-} != *__sayso_none* ]]; then
    PS0=${PS0-}$__sayso_ps0
fi

# Sets __sayso_text to the history's last entry, or with an argument of 2 to the one before.
function __sayso_recall {
    __sayso_text=$(HISTTIMEFORMAT=$'\x1f' builtin history "$1")
    (($1 == 1)) || __sayso_text=${__sayso_text%$'\n'*$'\x1f'*}
    if [[ $__sayso_text == *$'\x1f'* ]]; then __sayso_text=${__sayso_text#*$'\x1f'}; else __sayso_text=; fi
}

# Takes the last line's status, its place from the history's end, and whether the history grew with it.
function __sayso_note {
    local __sayso_text
    __sayso_recall "$2"
    local status=$1 unsure=
    # Ctrl+C at the prompt sets a status too. Automatic mode knows that of the line.
    ((status != 130)) || status=${__sayso_ended_with:-130}
    # A line that was left out is a repeat, or else private.
    if [[ ${HISTCONTROL-} == *ignore[sb]* || ${HISTIGNORE-} ]]; then
        if [[ ${PS0-} != *__sayso_none* ]] || ((!$3)); then unsure=1; fi
        if ((!$3 && status != __sayso_saved_status)) && [[ ${HISTCONTROL-} != *erasedups* ]]; then __sayso_text=; fi
    fi
    case $__sayso_text in
        ' '*) __sayso_line= ;;
        sayso | 'sayso '* | *[\|\&\;]' sayso '*) __sayso_unsure+=$unsure ;;
        *) __sayso_line=$__sayso_text __sayso_status=$status __sayso_unsure=$unsure ;;
    esac
}

# Runs sayso with a file of what the shell knows, which sayso replaces with what the shell is to do.
function __sayso_call {
    local __sayso_file=${XDG_RUNTIME_DIR-} __sayso_word __sayso_value __sayso_result __sayso_steps=()
    [[ -O $__sayso_file ]] || __sayso_file=${XDG_CACHE_HOME:-$HOME/.cache}
    __sayso_file+=/sayso/shells
    [[ -d $__sayso_file ]] || (umask 077 && command mkdir -p -- "$__sayso_file") 2> /dev/null
    __sayso_file+=/$$.$RANDOM$RANDOM
    {
        builtin printf '%s\0' shell bash line "$__sayso_line" status "$__sayso_status" unsure "$__sayso_unsure"
        builtin printf '%s\0' typed "${__sayso_typed-}" running "${__sayso_text-}" aliases
        builtin alias -p
        builtin printf '\0functions\0'
        builtin declare -f
    } 2> /dev/null >| "$__sayso_file"
    SAYSO_HOOK=$__sayso_file command "$__sayso_program" "$@"
    __sayso_result=$?
    [[ -f $__sayso_file ]] || return $__sayso_result
    while IFS= builtin read -r -d '' __sayso_word && IFS= builtin read -r -d '' __sayso_value; do
        case $__sayso_word in
            cd) builtin cd -- "$__sayso_value" || __sayso_result=$? ;;
            export) builtin export -- "${__sayso_value?}" ;;
            unset) builtin unset -v -- "$__sayso_value" ;;
            history) __sayso_remember "$__sayso_value" ;;
            run) __sayso_steps+=("$__sayso_value") ;;
            insert) __sayso_insert=$__sayso_value ;;
            paused) __sayso_paused=$__sayso_value __sayso_line= ;;
        esac
    done < "$__sayso_file"
    command rm -f -- "$__sayso_file"
    set --
    for __sayso_value in ${__sayso_steps[@]+"${__sayso_steps[@]}"}; do
        builtin eval -- "$__sayso_value" || return
    done
    return $__sayso_result
}

function __sayso_remember {
    # The first entry that a line adds takes that line's own place.
    [[ $__sayso_added ]] || builtin history -s -- "$__sayso_text"
    builtin history -s -- "$1"
    __sayso_added=1 __sayso_saved=3 __sayso_entry=$HISTCMD
}

function sayso {
    local __sayso_before=$? __sayso_added='' __sayso_text __sayso_word __sayso_place=2
    __sayso_recall 1
    # Where the history has not grown, this line is its last entry only if that holds all of it. Else it is private.
    for __sayso_word in sayso "$@"; do
        ((__sayso_saved & 1)) || [[ $__sayso_text == *"$__sayso_word"* ]] || __sayso_place=1 __sayso_text=' '
    done
    [[ $__sayso_paused ]] || __sayso_note $__sayso_before $__sayso_place $((__sayso_saved >> 1))
    __sayso_call "$@"
}

# Leaves the command that was chosen in __sayso_insert.
function __sayso_open_panel {
    local __sayso_typed=$2
    [[ $__sayso_paused ]] && return
    __sayso_note "$1" 1 $((__sayso_saved & 1))
    __sayso_call --internal-panel
}

function __sayso_panel {
    local __sayso_before=$? __sayso_insert='' __sayso_prompt='$ '
    ((__sayso_bash < 404)) || __sayso_prompt=${PS1@P}
    # Readline has erased the line, and draws it again afterwards. One row of it stays in view meanwhile.
    __sayso_prompt=${__sayso_prompt##*$'\n'}
    builtin printf '\e[?7l%s%s\e[?7h' "${__sayso_prompt//[$'\1\2']/}" "${READLINE_LINE%%[[:cntrl:]]*}" >&2
    __sayso_open_panel $__sayso_before "$READLINE_LINE"
    builtin printf '\r\e[K' >&2
    # Some versions count the point in bytes. All stop it at the line's end.
    [[ ! $__sayso_insert ]] || READLINE_LINE=$__sayso_insert READLINE_POINT=$((${#__sayso_insert} * 4))
}

# bash 3.2 shows a key's function no line. A completion reads it instead, and a macro types the result.
function __sayso_read_line {
    __sayso_old_line=${COMP_LINE#* } COMPREPLY=(x)
}

function __sayso_old_panel {
    local __sayso_before=$? __sayso_insert='' __sayso_keys=''
    __sayso_open_panel $__sayso_before "${__sayso_old_line# }"
    if [[ $__sayso_insert ]]; then
        __sayso_keys=$(builtin printf %s "$__sayso_insert" | command od -An -v -to1 | command tr -d '\n')
        __sayso_keys='\C-u'${__sayso_keys// /\\C-v\\}
    fi
    builtin bind -m emacs '"\C-x\C-^": "\C-e'"$__sayso_keys"'"'
}

# The first test needs no process, and fails in some builds although the key is as it came.
function __sayso_ctrl_o_is_free {
    builtin bind -m emacs -q operate-and-get-next > /dev/null && return
    [[ $(builtin bind -m emacs -psX 2> /dev/null) != *'"\C-o": '[!o]* ]]
}

if [[ $__sayso_key && (-o emacs || -o vi) ]] && { [[ $__sayso_key_is_chosen ]] || __sayso_ctrl_o_is_free; }; then
    if ((__sayso_bash >= 400)); then
        # The last argument keeps `$_` as it was.
        for __sayso_keymap in emacs vi-insert vi-command; do
            builtin bind -m "$__sayso_keymap" -x '"'"$__sayso_key"'": __sayso_panel "$_"'
        done
    else
        builtin complete -o nospace -F __sayso_read_line __sayso_typed
        builtin bind -m emacs -x '"\C-x\C-]": __sayso_old_panel'
        builtin bind -m emacs '"'"$__sayso_key"'": "\C-a__sayso_typed  \C-b\C-i\C-f\C-u\C-x\C-]\C-x\C-^"'
    fi
fi
