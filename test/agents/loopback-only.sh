#!/bin/sh
# Runs a command with loopback as its only network, so that a real agent can reach nothing but the scripted model.
[ "$(id -u)" = 0 ] || as_root=--map-root-user
exec unshare --net ${as_root-} sh -c 'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"' sh "$@"
