# shellcheck shell=bash
# decant says what may follow. Where it says nothing, bash offers files.
_decant() {
  mapfile -t COMPREPLY < <("${1/#\~\//$HOME/}" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _decant decant
