"""Whether the bot keeps its promises while everything around it fails."""
