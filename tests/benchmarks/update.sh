# shellcheck shell=bash

# update_manual MARKER FILE: puts the table in FILE in place of the one that has this marker.
update_manual() {
  sed -i -e "/^<!-- $1 -->/r $2" -e "/^<!-- $1 -->/,/^<!-- end -->/{/^|/d}" docs/performance.md
}
