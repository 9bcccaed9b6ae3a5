#!/usr/bin/env bash
# demo.sh PRCHECK: reviews a sample branch in a temporary repository.
set -euo pipefail
cases=$(dirname "$0")/../testdata/cases
sample=$(mktemp -d)
trap 'rm -rf "$sample"' EXIT

in_sample() {
    GIT_CONFIG_GLOBAL=/dev/null git -C "$sample" -c user.name=Sample \
        -c user.email=sample@example.invalid "$@"
}

cp -r "$cases/base/." "$sample"
in_sample init -q -b develop
in_sample add -A
in_sample commit -q -m "chore(repo): start"
in_sample checkout -q -b softplus
sed -n '/^From /,$p' "$cases/patches/whole-hurried-operator.patch" | in_sample am -q -k
# The sample is meant to be blocked.
"$1" -C "$sample" --base develop --head softplus --fail-on never
