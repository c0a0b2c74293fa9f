# The line with NAME is repeated for each subcommand.
_rtk() {
  local words=
  case $COMP_CWORD:${COMP_WORDS[1]} in
    1:*) words='@NAMES@' ;;
    *:@NAME@) words='@WORDS@' ;;
  esac
  COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _rtk rtk
