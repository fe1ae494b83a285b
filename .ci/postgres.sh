# shellcheck shell=bash
# A throwaway PostgreSQL on loopback, from Debian's package. Sourced by .ci/run.

postgres_bin() { find /usr/lib/postgresql -name initdb -printf '%h\n' 2>/dev/null | sort -V | tail -n 1; }

# PostgreSQL refuses to run as root.
run_postgres_tool() {
  local user=()
  [ "$(id -u)" != 0 ] || user=("$(command -v runuser)" -u postgres --)
  (cd / && env -i "${user[@]}" "$(postgres_bin)/$1" "${@:2}" >/dev/null)
}

# Starts a server in the new folder $1 and exports TEST_POSTGRES_URL.
start_postgres() {
  [ -n "$(postgres_bin)" ] || install postgresql
  postgres_folder=$1
  mkdir "$postgres_folder"
  chmod go+x "$(dirname "$postgres_folder")"
  [ "$(id -u)" != 0 ] || chown postgres "$postgres_folder"
  run_postgres_tool initdb -D "$postgres_folder" -U mishu -A trust -E UTF8 --no-locale --no-sync
  local port
  for port in $(shuf -i 20000-29999 -n 5); do
    if run_postgres_tool pg_ctl start -w -D "$postgres_folder" -l "$postgres_folder/log" \
      -o "-p $port -k $postgres_folder -c listen_addresses=127.0.0.1"; then
      export TEST_POSTGRES_URL=postgres://mishu@127.0.0.1:$port/postgres
      return
    fi
  done
  cat "$postgres_folder/log" >&2
  return 1
}

stop_postgres() {
  [ -z "${postgres_folder:-}" ] || run_postgres_tool pg_ctl stop -m immediate -D "$postgres_folder" || true
}
