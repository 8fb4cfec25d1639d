"""The process: settings, the webhook, polling, health, metrics and workers."""
