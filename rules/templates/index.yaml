# What `prcheck init` writes. A file goes to `path`; if something else is there, to `beside`.
config:
  template: prcheck.yaml
  path: .prcheck.yaml
  advice: name your approvers in it, and commit it to the target branch

# With no --for, the first whose `marker` is in the tree is chosen, then the first whose `host` is
# in a remote's address, then the first of all.
jobs:
  gitlab:
    template: gitlab-ci.yml
    marker: .gitlab-ci.yml
    host: gitlab
    path: .gitlab-ci.yml
    advice: set the CI/CD variables PRCHECK_TOKEN, and PRCHECK_DEB or PRCHECK_SOURCE
    beside: .gitlab/prcheck.yml
    beside_advice: "add `local: .gitlab/prcheck.yml` to `include:` in .gitlab-ci.yml"
  github:
    template: github-workflow.yml
    marker: .github
    host: github
    path: .github/workflows/prcheck.yml
    advice: set the repository variable PRCHECK_DEB or PRCHECK_SOURCE
  pre-commit:
    template: pre-commit-config.yaml
    path: .pre-commit-config.yaml
    advice: run `pre-commit install`
    beside: .pre-commit-prcheck.yaml
    beside_advice: move its entry to `repos:` in .pre-commit-config.yaml
  pre-push:
    template: pre-push.sh
    path: .githooks/pre-push
    advice: run `cp .githooks/pre-push "$(git rev-parse --git-path hooks)"` in each clone
