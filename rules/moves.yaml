# How a comment on a closed issue says that the work goes on elsewhere. Patterns are Python regular expressions, matched
# without regard to case against each sentence. Quotes, code and questions are left out first.
# {ticket} stands for a URL, `owner/repo#12`, `#12` or a Jira key. {it} stands for `subject`.

# The sentence must be about the issue: "the tests were moved to #12" is no migration.
subject: '(?:^\W*|\b(?:this|it|issue|ticket|bug|report|discussion|tracking|closing|closed)(?: (?:one|has|have|is|was|been|being|now|just|as|successfully|automatically)|''s|,)* )'

duplicate:
  - '{it}(?:(?:marking|marked) (?:this |it )?as )?(?:an? )?(?:duplicate|dupe?) of:? {ticket}'

migrated:
  - '{it}(?:migrated|moved|transferred|imported) (?:over )?(?:to|into|here):? (?:[\w./-]+(?: [\w./-]+){0,3}?(?::| as| at) )?{ticket}'
  - '\b(?:migrat(?:ed|ing)|mov(?:ed|ing)|transferr(?:ed|ing)) (?:this|it|(?:this|the) (?:issue|ticket|bug)) (?:over )?to:? {ticket}'
  - '\b(?:migrated|imported) (?:issue|ticket)(?: is| at| here)*:? {ticket}'

# With no new issue named.
migrating:
  - '(?<!\bnot )\bbeing (?:migrated|transferred)\b'
  - '{it}(?:migrated|transferred|imported)\b(?! from)'
  - '\b(?:issues|tracker|repo|repository|project|development) (?:(?:has|have|is|are|was|were|will|be|been|being|now) )*(?:migrat(?:ed|ing)|mov(?:ed|ing) to)\b(?! from)'
  - '\bclos(?:ed|ing)\b.{0,60}\b(?:due to|because of|as part of) .{0,40}\bmigration\b'

# Such a comment explains a closing only if it came at most this many days before it.
migrating_days: 30
