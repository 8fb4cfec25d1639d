"""Programs that measure the bot, one a folder. Run each as `python -m benchmarks.NAME`."""
