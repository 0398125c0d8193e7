#compdef hone
# Completion for zsh. The words come from hone's own help and tables.

local hone=$words[1] build=$words[(i)--] table
local -a found

if ((build < CURRENT)); then
    shift build words
    ((CURRENT -= build))
    _normal
elif ((CURRENT == 2)) || [[ $CURRENT:$words[2] == 3:study ]]; then
    found=(${(f)"$($hone ${words[2,CURRENT-1]} --help | sed -n '/^\(Commands\|Kinds\):/,/^$/s/^  \([a-z]*\) */\1:/p')"})
    _describe command found
else
    case $words[CURRENT-1]:$PREFIX in
    --for:* | *:--for=*) table=objectives ;;
    --search:* | *:--search=*) table=searches ;;
    --pool:* | *:--pool=*) table=pools ;;
    esac
    if [[ -n $table ]]; then
        compset -P '--*='
        found=(${(f)"$($hone list $table | sed -n 's/^\([^ ]\+\) */\1:/p')"})
        _describe $table found
    elif [[ $PREFIX == -* ]]; then
        [[ $words[2] == study ]] && table=$words[3]
        compadd -- $($hone $words[2] $table --help 2>/dev/null | grep -oP '^  (-., )?\K--[a-z-]+')
    else
        [[ $words[2] == list ]] && found=($($hone list --help | grep -oP '[a-z]+(\|[a-z]+)+' | tr '|' ' '))
        compadd -a found || _files
    fi
fi
