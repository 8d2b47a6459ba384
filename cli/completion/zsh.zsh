#compdef tryst
# Completion for tryst, which is asked each time. Its first line says whether files fit too.
_tryst() {
  local -a answer
  answer=("${(@f)$(${~words[1]} completion zsh --line "${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)}")
  [[ $answer[1] == files ]] && _files
  shift answer
  compadd -Q -S '' -- ${(M)answer:#*=*}
  compadd -- ${answer:#*=*}
  (( compstate[nmatches] ))
}
if [[ $funcstack[1] == _tryst ]]; then _tryst; else compdef _tryst tryst; fi
