#!/usr/bin/env bash
# shellcheck source=lib/log.sh
source "$(dirname "$0")/lib/log.sh"

readonly LIMIT=40
ORDERS=(
  title
  author
)

# Adds a book to the shelf.
# A full shelf takes no more.
shelf_add() {
  local title=$1
  # echo "$title" >> /tmp/shelf.log;
  if [ "$(_count)" -lt "$LIMIT" ]; then
    echo "${title#The }" >> shelf.txt # Without its article.
  fi
}

function _count {
  wc -l < shelf.txt | tr -d ' '
}

shelf_list() (
  cd "$HOME" && cat <<TEXT
# ${ORDERS[0]}
TEXT
)

shelf_add "$@"
