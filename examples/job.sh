#!/bin/sh
# For `elect node --exec`: runs while this node leads, and gets SIGTERM when it no longer does.
echo "$ELECT_NODE leads $ELECT_MEMBERS nodes in epoch $ELECT_EPOCH, with token ${ELECT_TOKEN:-none}"
exec sleep infinity
