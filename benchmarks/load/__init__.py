"""What the bot costs to run."""
