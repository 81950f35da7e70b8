#!/bin/sh
# Copies the network page's drawing libraries from npm, unchanged, with their versions and licences.
# To update them, change a version below, run this, and run tests/report/pages.
set -eu
vendor=$(cd "$(dirname "$0")/../graphmir/report/pages/vendor" && pwd)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

copy() {
    tar -xzf "$(npm pack --silent "$1")"
    cp "package/$2" "$vendor"
    printf '%s\n\n%s\n\n' "$1" "$(cat package/LICENSE)" >> LICENSES.txt
    rm -r package
}

copy cytoscape@3.35.1 dist/cytoscape.min.js
copy cytoscape-fcose@2.2.0 cytoscape-fcose.js
copy cose-base@2.2.0 cose-base.js
copy layout-base@2.0.1 layout-base.js
cp LICENSES.txt "$vendor"
