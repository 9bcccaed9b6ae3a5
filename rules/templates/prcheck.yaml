# A review reads this file from the target branch, so an edit applies once it is merged.
# `prcheck rules check` validates it, and `prcheck rules dump` shows every setting.
version: 1
extends: {profile}

# Who may lift a block: by approving a request that adds a `prcheck: ignore[...]` comment, or by
# commenting `prcheck waive ITEM reason` on it. Logins on the forge. With none, nobody can.
#waivers:
#  approvers: [first-login, second-login]

# On an old tree: a gap that the target already had, such as an operator that never had a test,
# only warns. New operators still block. `prcheck replay` shows what either choice would have done.
#adoption:
#  old_gaps: warn

# An item is blocking, advisory or off. These three find crashes and leaks, but only advise by default.
#items:
#  D4: blocking  # memory that is never freed
#  D7: blocking  # a device lambda that captures by reference
#  D8: blocking  # use after a move

# Code that is not yours to review.
#paths:
#  exclude+: [vendor/]
