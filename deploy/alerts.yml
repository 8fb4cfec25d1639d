# Prometheus rules for a job named "cambio", scraped at least once a minute.
# docs/runbook.md says what to do about each.
groups:
  - name: cambio
    interval: 30s
    rules:
      - alert: CambioDown
        expr: up{job="cambio"} == 0 or absent(up{job="cambio"})
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "The bot does not answer, or cannot read its store." }

      - alert: CambioTokenRefused
        expr: cambio_token_refused == 1
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "Telegram refuses the bot's token." }

      - alert: CambioTelegramUnreachable
        expr: cambio_telegram_reachable == 0
        for: 3m
        labels: { severity: critical }
        annotations: { summary: "The bot cannot reach Telegram." }

      - alert: CambioWebhookLost
        expr: cambio_webhook_lost == 1
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "Telegram sends the updates elsewhere, or with another secret." }

      - alert: CambioWebhookFailing
        expr: cambio_webhook_failing == 1 or cambio_webhook_pending_updates > 100
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "Updates are piling up at Telegram." }

      - alert: CambioStoreUnwritable
        expr: cambio_store_writable == 0
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "The store takes no commit." }

      - alert: CambioTablesStalled
        expr: cambio_stalled_tables > 0 or cambio_overdue_tables > 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "Tables stand still, or their boards do." }

      - alert: CambioTablesFailed
        expr: cambio_failed_tables > 0 or increase(cambio_tables_failed_total[15m]) > 0
        labels: { severity: critical }
        annotations: { summary: "A bug has paused a table, which waits for a corrected release." }

      - alert: CambioRedisNearlyFull
        expr: cambio_redis_memory_bytes / (cambio_redis_memory_limit_bytes > 0) > 0.8
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Redis is over 80% full. From 85% it takes no new tables." }

      - alert: CambioErrors
        expr: increase(cambio_errors_total[15m]) > 10 or increase(cambio_records_set_aside_total[15m]) > 0
        labels: { severity: warning }
        annotations: { summary: "The bot meets errors, or has set a record aside." }

      - alert: CambioInMaintenance
        expr: cambio_maintenance == 1
        for: 2h
        labels: { severity: warning }
        annotations: { summary: "New games have been refused for two hours." }
