"""What the languages share: lexed source, expressions, and the records that a reader gives."""
