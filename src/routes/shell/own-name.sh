# Makes `rtk recall` work where the PATH does not lead to this rtk.
typeset -f rtk >/dev/null 2>&1 || function rtk { @RTK@ "$@"; }
