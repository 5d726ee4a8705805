#compdef PROGRAM
# Zsh completion for PROGRAM, which is asked at each Tab.

_PROGRAM() {
  local program=${${(Q)words[1]}/#\~\//$HOME/}
  local -a answer items
  answer=("${(@f)$($program __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
  items=(${${${answer[3,-1]//:/\\:}%$'\t'}/$'\t'/:})
  [[ -n $answer[2] ]] && compset -P "${(b)answer[2]}"
  case $answer[1] in
    words) _describe value items ;;
    parts) _describe value items -S '' ;;
    files) _files ;;
    folders) _files -/ ;;
    *) return 1 ;;
  esac
}

if [[ $funcstack[1] == _PROGRAM ]]; then
  _PROGRAM "$@" # loaded from $fpath
else
  compdef _PROGRAM PROGRAM
fi
