# Becomes the program in its arguments, in the ways that Bun cannot start one. This keeps to POSIX sh.

[ -z '@IGNORED@' ] || trap '' @IGNORED@

if [ -n '@ESCAPED@' ]; then
  for __rtk_word do
    # The dot keeps the substitution from eating trailing newlines.
    __rtk_word=$(printf '%b.' "$__rtk_word")
    shift
    set -- "$@" "${__rtk_word%.}"
  done
fi

if [ -n '@ENTERS@' ]; then
  cd "$1" || exit
  shift
fi

exec "$@"
