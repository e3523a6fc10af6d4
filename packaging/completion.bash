# Completion of lockstep's words in bash. It reads them from --help, so it is never out of date.
_lockstep() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} line=("${1/#\~/$HOME}") help words
  # Bash splits --key=value in three.
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word == = ]] && word=
  ((COMP_CWORD > 1)) && line+=("${COMP_WORDS[1]}")
  [[ $COMP_CWORD -gt 2 && ${COMP_WORDS[1]} == analyze ]] && line+=("${COMP_WORDS[2]}")
  help=$("${line[@]}" --help 2>/dev/null)

  if [[ $word == -* ]]; then
    words=$(sed -nE 's/^ {1,8}(-., *)?(--[a-z-]+).*/\2/p' <<<"$help")
  elif [[ $before =~ ^-[-a-z]+$ ]] &&
    grep -qE -e "^ {1,8}(-., *)?$before [A-Z]" -e "^ {1,8}$before,--[a-z]+ [A-Z]" <<<"$help"; then
    words=$(sed -nE "s/^ +(-., *)?$before [A-Z]*:\{([^}]*)\}.*/\2/p" <<<"$help" | tr , ' ')
  elif [[ ${line[1]:-} == init ]]; then
    words=$("${line[@]}" | cut -d ' ' -f 1)
  elif [[ ${line[1]:-} == bench ]]; then
    words=$(sed -n 's/.*or one of \([^.]*\)\..*/\1/p' <<<"$help" | tr -d ,)
  else
    words=$(sed -n '/^Subcommands:/I,$s/^  \([a-z][a-z-]*\) .*/\1/p' <<<"$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
# Where that gives nothing, files are offered.
complete -o default -F _lockstep lockstep
