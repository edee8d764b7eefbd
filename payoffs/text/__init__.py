"""Plain text, with no rule of any game in it.

`disk` reads and writes files, `documents` parses JSON and TOML, and `sections` walks the result.
`spelling` reads words and numbers as people type them, and `numerals` as spreadsheets write them.
Start at `errors`, which all of them raise.
"""
