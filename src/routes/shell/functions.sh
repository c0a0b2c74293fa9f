# Defines a function for each name in WRAPPED, for one run of the agent's shell. CALLED is every name that the line
# calls, LOGS are those that show a log which it has just written, and TIMED is not empty if it uses `time`.
# This keeps to what bash 3.2 and zsh both have.

__rtk=@RTK@

# Whether the function that asks should compact this call. Descriptors 8 and 9 remember the agent's own streams, which
# tells them from any pipe, file or $(...).
function __rtk_compacts {
  [[ /dev/fd/1 -ef /dev/fd/9 ]] || return
  [[ /dev/fd/2 -ef /dev/fd/8 || /dev/fd/2 -ef /dev/fd/9 || /dev/fd/2 -ef /dev/null ]] || return
  # rtk cannot start in a deleted folder, and its runtime obeys these variables.
  [[ -x $__rtk && ${PWD-} -ef . && -z ${BUN_OPTIONS-}${BUN_BE_BUN-} ]] || return
  # rtk has decided only on the line's own commands, not on those of a function or a sourced file.
  if [[ -z ${ZSH_VERSION-} ]]; then
    [[ -z ${FUNCNAME[2]-} ]]
  else
    [[ $ZSH_EVAL_CONTEXT != *shfunc*shfunc*shfunc* && $ZSH_EVAL_CONTEXT != *file* ]]
  fi
}

# A program that is missing is left to the shell, which has its own words and handler for that.
function __rtk_finds {
  if [[ -z ${ZSH_VERSION-} ]]; then builtin type -P "$1"; else builtin whence -p "$1"; fi >/dev/null 2>&1
}

# Without the subshell, bash 3.2 under `set -e` exits when `command` fails, even inside `if`. The `eval` keeps the
# function's name out of zsh's messages.
function __rtk_wrap_program {
  typeset __rtk_choice=--if-covered
  case " @LOGS@ " in *" $1 "*) __rtk_choice=--by-content ;; esac
  eval "function $1 {
    if __rtk_compacts && __rtk_finds $1; then \"\$__rtk\" run $__rtk_choice -- $1 \"\$@\" 8>&- 9>&-
    elif [[ -n \${ZSH_VERSION-} ]]; then eval 'command $1 \"\$@\"' 8>&- 9>&-
    elif [[ \$- == *e* ]]; then (command $1 \"\$@\") 8>&- 9>&-
    else command $1 \"\$@\" 8>&- 9>&-
    fi
  }"
}

function __rtk_filter {
  "$__rtk" shell-filter "$@" || command cat
}

# The agent's own function runs as it is, under another name, and only its output passes through rtk.
function __rtk_wrap_stand_in {
  eval "__rtk_own_$(typeset -f "$1")"
  eval "function $1 {
    if ! __rtk_compacts; then __rtk_own_$1 \"\$@\" 8>&- 9>&-
    elif [[ /dev/fd/2 -ef /dev/fd/1 ]]; then (set -o pipefail; __rtk_own_$1 \"\$@\" 2>&1 | __rtk_filter $1 \"\$@\") 8>&- 9>&-
    else (set -o pipefail; __rtk_own_$1 \"\$@\" | __rtk_filter $1 \"\$@\") 8>&- 9>&-
    fi
  }"
}

# Whether a name leads to code of the user's, which rtk has not read. Claude Code's stand-ins for grep, find, rg and
# pkill are known by their text, and what people put in place of `cd` only follows the folder.
function __rtk_is_unread {
  case $1 in cd | pushd | popd) return 1 ;; esac
  if alias "$1" >/dev/null 2>&1; then
    case $(alias "$1") in *['|&;(`']*) return 0 ;; esac
  fi
  typeset -f "$1" >/dev/null 2>&1 || return
  case $1:$(typeset -f "$1") in grep:*ARGV0=* | find:*ARGV0=* | rg:*ARGV0=* | pkill:*CLAUDE_PID*) return 1 ;; esac
}

function __rtk_define {
  typeset __rtk_name
  # In POSIX mode bash exits on a function name such as ./test.sh. The other options would show the functions.
  case :${SHELLOPTS-}: in *:posix:* | *:errtrace:* | *:functrace:*) return 1 ;; esac
  case $- in *[xa]*) return 1 ;; esac
  # zsh does not time a function.
  [[ -z ${ZSH_VERSION-} || -z '@TIMED@' ]] || return
  # The descriptors are the caller's, or those of another install of rtk.
  [[ ! -e /dev/fd/8 && ! -e /dev/fd/9 ]] || return
  for __rtk_name in @CALLED@ TRAPZERR TRAPERR TRAPDEBUG; do
    if __rtk_is_unread "$__rtk_name"; then return 1; fi
  done
  for __rtk_name in @WRAPPED@; do
    if typeset -f "$__rtk_name" >/dev/null 2>&1
    then __rtk_wrap_stand_in "$__rtk_name"
    else __rtk_wrap_program "$__rtk_name"
    fi
  done
}

if __rtk_define; then exec 8>&2 9>&1; fi
