# Every key is optional, and so is the file. docs/config.md lists them.
exclude: ["third_party/**"]
policy:
  reopen_after_days: 7
