"""The live table: the match as a Telegram Mini App."""
