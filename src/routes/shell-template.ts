import type { RtkWords } from "../system/self.ts";

// Shell code for the `shell` route. It keeps to what bash 3.2 and zsh both have.

/** The one line that the agent runs before every command. It does nothing, and succeeds, once rtk is gone. */
export function loaderLine(rtk: string): string {
  const shellLine = '"${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}"';
  const guard = `[ -n "\${BASH_VERSION-}\${ZSH_VERSION-}" ] && [ -x ${rtk} ]`;
  return `{ ${guard} && eval "$(${rtk} shell-functions ${shellLine} 2>/dev/null </dev/null)"; } || :`;
}

/** Defines a function for each name, unless the user or the agent already has one. */
export function functionDefinitions(names: readonly string[], rtk: RtkWords): string {
  const definitions = names.map((name) => define(name, `__rtk_run ${name} "$@"`));
  if (rtk.usual !== "rtk") definitions.push(define("rtk", `${rtk.absolute} "$@"`));
  if (definitions.length === 0) return "";
  return outsidePosixMode(`${names.length > 0 ? runner(rtk) : ""}${definitions.join("\n")}`);
}

/** In POSIX mode bash exits on a function name such as `./test.sh`. */
const outsidePosixMode = (code: string): string => `case :\${SHELLOPTS-}: in *:posix:*) ;; *)\n${code}\n;; esac`;

const define = (name: string, body: string): string =>
  `typeset -f ${name} >/dev/null 2>&1 || function ${name} { ${body}; }`;

/** Descriptors 8 and 9 remember the agent's own streams, which tells them from any pipe, file or `$(...)`. */
const runner = (rtk: RtkWords): string => `exec 8>&2 9>&1
function __rtk_run {
  if [[ /dev/fd/1 -ef /dev/fd/9 && -x ${rtk.absolute} ]] &&
    [[ /dev/fd/2 -ef /dev/fd/8 || /dev/fd/2 -ef /dev/fd/9 || /dev/fd/2 -ef /dev/null ]]
  then ${rtk.absolute} run -- "$@" 8>&- 9>&-
  else command "$@"
  fi
}
`;
