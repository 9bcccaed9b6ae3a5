# How Python imports are followed.
python:
  # Folders on the import path, besides those above the importing file that are no packages.
  roots: [".", src, python]
  # Modules that a build makes, by their last name. Their absence from the tree proves nothing.
  built_modules: ["_C*", "*_C", "_*C", version, _version, "*_pb2", "lib*", "*_ext", "_ext*"]
  # A module that holds any of these may have names that its text does not bind.
  dynamic_markers: ["globals()", "locals()", "vars()", "sys.modules[__name__]", "\ndef __getattr__",
                    "exec("]
