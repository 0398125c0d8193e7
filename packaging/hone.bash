# Completion for bash. The words come from hone's own help and tables.

_hone_words() {
    local hone=$1 command=$2 previous=$3 current=$4
    case $command:$previous:$current in
    :*) "$hone" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p' ;;
    *:--for:*) "$hone" list objectives | grep -o '^[^ ]\+' ;;
    *:--search:*) "$hone" list searches | grep -o '^[^ ]\+' ;;
    *:--pool:*) "$hone" list pools | grep -o '^[^ ]\+' ;;
    *:-*) "$hone" "$command" $5 --help | grep -oP '^  (-., )?\K--[a-z-]+' ;;
    study:study:*) "$hone" study --help | sed -n '/^Kinds:/,/^$/s/^  \([a-z]*\).*/\1/p' ;;
    list:list:*) "$hone" list --help | grep -oP '[a-z]+(\|[a-z]+)+' | tr '|' ' ' ;;
    esac
}

_hone() {
    local cur prev words cword split i command= kind=
    _init_completion -s || return
    for ((i = 1; i < COMP_CWORD; i++)); do
        [[ ${COMP_WORDS[i]} == -- ]] && { _command_offset $((i + 1)); return; }
    done
    ((cword > 1)) && command=${words[1]}
    ((cword > 2)) && [[ $command == study && ${words[2]} =~ ^[a-z]+$ ]] && kind=${words[2]}
    mapfile -t COMPREPLY < <(compgen -W "$(_hone_words "$1" "$command" "$prev" "$cur" "$kind" 2>/dev/null)" -- "$cur")
}

complete -o default -F _hone hone
