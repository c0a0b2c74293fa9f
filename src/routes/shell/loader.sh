# The one line that the agent runs before every command. It does nothing, and succeeds, once rtk is gone.
# rtk's runtime obeys the two BUN_ variables, and could then print anything.
{ [ -n "${BASH_VERSION-}${ZSH_VERSION-}" ] && [ -z "${BUN_OPTIONS-}${BUN_BE_BUN-}" ] && [ -x @RTK@ ] && eval "$(@RTK@ shell-functions "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}" 2>/dev/null </dev/null)"; } || :
