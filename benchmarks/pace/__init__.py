"""How promptly the chat follows quick play."""
