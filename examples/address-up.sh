#!/bin/sh
# For `elect node --on-gain`: takes ADDRESS, such as 192.0.2.10/24, on the interface DEVICE.
set -eu
ip address replace "$ADDRESS" dev "$DEVICE"
# Or the other machines would go on sending to the last leader until their caches expire.
arping -q -U -c 1 -I "$DEVICE" "${ADDRESS%/*}" || true
