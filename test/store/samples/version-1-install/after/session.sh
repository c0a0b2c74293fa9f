{ [ -n "${BASH_VERSION-}${ZSH_VERSION-}" ] && [ -x @ROOT@/bin/rtk ] && eval "$(@ROOT@/bin/rtk shell-functions "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}" 2>/dev/null </dev/null)"; } || :
