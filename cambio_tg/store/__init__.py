"""The store: its format, its one atomic commit, its schedules and backups, on Redis or embedded."""
