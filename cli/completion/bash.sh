# shellcheck shell=bash
# Completion for tryst, which is asked each time. Its first line says whether files fit too.
_tryst() {
  local line=${COMP_LINE:0:COMP_POINT} answer word kept
  mapfile -t answer < <("${1/#\~/$HOME}" completion bash --line "$line" 2>/dev/null)
  # Bash replaces only what follows an equals sign.
  kept=${line##*[[:space:]]}
  kept=${kept%"$2"}
  COMPREPLY=()
  for word in "${answer[@]:1}"; do COMPREPLY+=("${word#"$kept"}"); done
  if [[ ${answer[0]} == files ]]; then
    compopt -o filenames
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
  elif [[ ${answer[1]} == *=* ]]; then
    compopt -o nospace
  fi
}
complete -F _tryst tryst
