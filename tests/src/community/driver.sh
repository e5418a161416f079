#!/bin/sh
# A bot program that drives straight on. The test fills in CLIENT and THROTTLE.
mkfifo "orders-$$"
# shellcheck disable=SC2094 # The pipe feeds the client's output back to it.
CLIENT join "$TURNPIKE_MATCH" --json <"orders-$$" | while read -r line; do
  case $line in
  *'"type":"welcome"'*) seat=$(echo "$line" | sed 's/.*"seat":\([0-9]*\)[^]]*$/\1/') ;;
  *'"type":"prompt"'*)
    turn=$((${turn:-0} + 1))
    printf '{"type":"orders","turn":%s,"orders":{"vehicles":[{"id":%s,"steer":0,"throttle":THROTTLE}]}}\n' "$turn" "$seat"
    ;;
  esac
done >"orders-$$"
