"""A match as messages: what a button means, and what is owed to Telegram. No I/O.

`signals` lists all that can happen in the chat, and `follow` what each change of the match does to it.
"""
