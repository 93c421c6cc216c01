#!/usr/bin/env bash
# Installs Chartsift as its users do, in empty folders outside the checkout, and uses it there. Needs `npm ci`.
#
#   test-install.sh tarball   from `npm pack`: in a project, globally, and beside @langchain/community
#   test-install.sh git       from a git URL, on the newest LTS Node (fetched with micromamba)
set -euo pipefail
cd "$(dirname "$0")/../.."
root="$PWD"
scratch="$(mktemp -d)"
trap 'chmod -R u+w "$scratch" && rm -rf "$scratch"' EXIT
export npm_config_audit=false npm_config_fund=false npm_config_yes=false

NEWEST_LTS=26

fail() {
  echo "test-install: $1" >&2
  exit 1
}

enter() {
  mkdir "$scratch/$1"
  cd "$scratch/$1"
}

# Root ignores file modes unless it gives up the right to.
bound_by_modes() {
  if [ "$(id -u)" = 0 ]; then setpriv --bounding-set=-dac_override "$@"; else "$@"; fi
}

# Takes the package's folder, which it makes read-only, and then the command that starts Chartsift.
check_commands() {
  local package="$1"
  shift
  chmod -R a-w "$package"
  bound_by_modes test ! -w "$package" || fail "the package is still writable"
  bound_by_modes "$@" screen "$package/examples/patients" --protocol n2c2-2018 --threads 2 --out out/screen >/dev/null
  grep -q '"criterion":"HBA1C","verdict":"met"' out/screen/verdicts.jsonl || fail "screen met no criterion"
  [ -s out/screen/report.html ] || fail "screen wrote no report"
  bound_by_modes "$@" extract relations "$package/examples/patients" --out out/relations >/dev/null
  grep -q '"Strength".*"aspirin".*"81 mg"' out/relations/relations.jsonl || fail "extract missed aspirin's strength"
}

check_project() {
  check_commands node_modules/chartsift npx chartsift
  cp "$root"/tests/consumers/typescript/* .
  "$root/node_modules/.bin/tsc"
  "$root/node_modules/.bin/tsc" --noEmit --module esnext --moduleResolution bundler
  bound_by_modes node check.mjs
}

check_contents() {
  local package="$1" stray
  stray="$(find "$package" -name '*.map' -o -name '.*' -o -name __pycache__ -o -name '*.partial')"
  [ -z "$stray" ] || fail "the package holds $stray"
  ! grep -rlE "(^|[^[:alnum:].])($root|$HOME)/" "$package" || fail "those files name a path of this machine"
  [ ! -e "$package/dist/gone.js" ] || fail "the package holds the output of a source that is gone"
  [ -f "$package/training/pyproject.toml" ] || fail "the package lacks the trainer"
  compgen -G "$package/dist/starter/*.lexicon" >/dev/null || fail "the package lacks the compiled vocabulary"
}

# `npm ci` has compiled the same addons for this Node, and the git route compiles them as a user would.
copy_addons() {
  for addon in better-sqlite3 hnswlib-node; do cp -R "$root/node_modules/$addon/build" "$1/$addon/"; done
}

test_tarball() {
  touch dist/gone.js dist/gone.d.ts
  tarball="$scratch/$(npm pack --silent --pack-destination "$scratch")"
  tar -xzf "$tarball" -C "$scratch"
  check_contents "$scratch/package"

  enter project
  npm install "$tarball" --ignore-scripts
  copy_addons node_modules
  check_project

  enter global
  npm install "$tarball" --global --prefix prefix --ignore-scripts
  copy_addons prefix/lib/node_modules/chartsift/node_modules
  check_commands prefix/lib/node_modules/chartsift prefix/bin/chartsift

  enter langchain
  cp "$root"/tests/consumers/langchain/* .
  # The flag leaves out that package's required peers (browsers, other vendors' SDKs), as the manual advises.
  npm install "$tarball" --legacy-peer-deps --ignore-scripts
  copy_addons node_modules
  node check.mjs
}

test_git() {
  local node="${XDG_CACHE_HOME:-$HOME/.cache}/chartsift/node-$NEWEST_LTS"
  [ -x "$node/bin/node" ] || micromamba create --yes --quiet --prefix "$node" --channel conda-forge "nodejs=$NEWEST_LTS"
  export PATH="$node/bin:$PATH" npm_config_nodedir="$node" JOBS=max

  # A repository of its own, so that what is not yet committed is tested too.
  git init --quiet --bare --initial-branch=main "$scratch/chartsift.git"
  local git=(git --git-dir="$scratch/chartsift.git" --work-tree=. -c user.name=test -c user.email=test@example.org)
  "${git[@]}" add --all
  "${git[@]}" commit --quiet --message "The working tree"

  enter project
  echo '{ "allowScripts": { "better-sqlite3": true, "hnswlib-node": true } }' >package.json
  npm install "git+file://$scratch/chartsift.git" --allow-git=root --engine-strict
  check_project
  node -e 'require("hnswlib-node")'
}

case "${1:-}" in
tarball | git) "test_$1" ;;
*) fail "name a route: tarball or git" ;;
esac
echo "Chartsift installs and works by the $1 route, on Node $(node --version)."
