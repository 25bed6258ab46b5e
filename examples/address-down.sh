#!/bin/sh
# For `elect node --on-loss`: gives up ADDRESS on the interface DEVICE.
exec ip address delete "$ADDRESS" dev "$DEVICE"
