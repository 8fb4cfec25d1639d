"""What a chat keeps of its matches: results, ratings, and past deals to review."""
