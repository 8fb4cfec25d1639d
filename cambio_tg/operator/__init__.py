"""The commands of whoever runs the bot: doctor, status, backups, blocks and maintenance."""
