# Not part of this checklist; `mode: advisory` turns one on.
items:
  G2: {mode: unlisted}
  G4: {mode: unlisted}
  G5: {mode: unlisted}
