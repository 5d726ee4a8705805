# Bash completion for PROGRAM, which is asked at each Tab.
# shellcheck shell=bash

_PROGRAM_complete() {
  # Bash breaks words at = and :, so the pieces with no space between them are joined again.
  local line=${COMP_LINE:0:COMP_POINT} words=() piece space i
  for ((i = 0; i <= COMP_CWORD; i++)); do
    space=${line%%[![:space:]]*}
    line=${line:${#space}}
    piece=${line:0:${#COMP_WORDS[i]}}
    line=${line:${#piece}}
    [[ $i -eq 0 || $space ]] && words+=("")
    words[${#words[@]} - 1]+=${piece//[\"\']/}
  done

  local kind kept item word=${words[${#words[@]} - 1]}
  local before=${word%"$2"} # bash replaces only the rest
  COMPREPLY=()
  {
    read -r kind
    IFS= read -r kept
    while IFS=$'\t' read -r item _; do
      item=$kept$item
      COMPREPLY+=("${item#"$before"}")
    done
  } < <("${1/#\~\//$HOME/}" __complete "${words[@]:1}" 2>/dev/null)
  [[ $3 == *[\<\>] ]] && COMPREPLY=() kind=files

  case $kind in
    parts) compopt -o nospace ;;
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
  esac
}

complete -F _PROGRAM_complete PROGRAM
