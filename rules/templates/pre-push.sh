#!/bin/sh
# Reviews each branch before it is pushed. `git push --no-verify` skips this.
status=0
while read -r _ pushed_id remote_ref _; do
    case $remote_ref in refs/heads/*) ;; *) continue ;; esac
    # An id of zeros deletes the branch.
    case $pushed_id in *[!0]*) ;; *) continue ;; esac
    prcheck --head "$pushed_id" --format text </dev/null || status=1
done
exit "$status"
