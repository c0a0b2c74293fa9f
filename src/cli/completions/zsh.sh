#compdef rtk
# Each line with NAME is repeated for each subcommand.
_rtk() {
  local -a subcommands
  subcommands+=(@NAME@:@DESCRIPTION@)
  case $CURRENT:$words[2] in
    2:*) _describe subcommand subcommands || _command_names -e ;;
    *:@NAME@) compadd -- @WORDS@ || _files ;;
    *) shift words; (( CURRENT-- )); _normal ;;
  esac
}
if [[ $funcstack[1] == _rtk ]]; then _rtk "$@"; else compdef _rtk rtk; fi
