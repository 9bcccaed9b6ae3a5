# Reviews each merge request with prcheck. It needs these CI/CD variables, not marked as protected:
#   PRCHECK_TOKEN   a project access token with the api scope and the Reporter role; masked
#   PRCHECK_DEB     the address of prcheck's .deb package, or
#   PRCHECK_SOURCE  the address of its git repository, to build it in the job
prcheck:
  image: debian:12
  needs: []
  inherit:
    default: [tags]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: none
  before_script:
    - |
      apt-get update -qq
      apt-get install -y -qq --no-install-recommends ca-certificates curl git
      tools=$(mktemp -d)
      if [ -n "${PRCHECK_DEB:-}" ]; then
        curl -fsSL -o "$tools/prcheck.deb" "$PRCHECK_DEB"
        apt-get install -y -qq "$tools/prcheck.deb"
      else
        git clone -q --depth 1 "${PRCHECK_SOURCE:?set PRCHECK_DEB or PRCHECK_SOURCE}" "$tools"
        "$tools/dev" build
        install "$tools/build/prcheck" /usr/local/bin
      fi
  script:
    # The rules are read from the target's tip, which a job does not always fetch.
    - |
      target=$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
      git fetch -q origin "+refs/heads/$target:refs/remotes/origin/$target"
      prcheck --post --format text --also codequality=prcheck-quality.json --also junit=prcheck-junit.xml
  artifacts:
    when: always
    reports:
      codequality: prcheck-quality.json
      junit: prcheck-junit.xml
