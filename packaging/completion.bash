# shellcheck shell=bash
# Completion for lurch. Options and their choices come from its own --help, so they are never stale.

_lurch_words() {
    local word
    for word in $1; do
        [[ $word == "$2"* ]] && COMPREPLY+=("$word")
    done
}

# Folders, and the files that match the pattern.
_lurch_files() {
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -d -- "$2"; compgen -f -X "!$1" -- "$2")
}

_lurch() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 command=${COMP_WORDS[1]} help choices
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        help=$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')
        _lurch_words "$help --help --version" "$current"
        return
    fi
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $current == = ]] && current=
    help=$("$program" "$command" --help 2>/dev/null)
    if [[ $current == -* ]]; then
        choices=$(grep -oE '^usage: .*|^  --[^ ]*' <<<"$help" | grep -oE -e '--[a-z-]+|-o ' | sort -u)
        _lurch_words "$choices --help" "$current"
    elif [[ $previous != -* ]]; then
        [[ $command == report ]] && choices='*.json' || choices='*.*xml'
        _lurch_files "$choices" "$current"
        [[ $command == report ]] || mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -X '!*.[ch]' -- "$current")
    elif [[ $help =~ "$previous "([a-z]+(\|[a-z]+)+) ]]; then
        _lurch_words "${BASH_REMATCH[1]//|/ }" "$current"
    else
        _lurch_files '*' "$current"
    fi
}

complete -F _lurch lurch
