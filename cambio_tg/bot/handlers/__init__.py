"""What the bot does about each kind of update: commands, taps, inline queries and changes to a chat."""
