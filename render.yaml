services:
  - type: web
    name: cambio
    runtime: python
    plan: starter # a free service sleeps, and its clocks stop
    region: frankfurt # the nearest to Telegram, in Amsterdam. It cannot be changed later
    buildCommand: pip install -r requirements.txt
    startCommand: cambio-tg serve
    healthCheckPath: /healthz
    envVars:
      - key: BOT_TOKEN
        sync: false
      - key: REDIS_URL
        fromService:
          type: keyvalue
          name: cambio-store
          property: connectionString
      - key: METRICS_TOKEN
        generateValue: true

  - type: keyvalue
    name: cambio-store
    plan: starter # the free plan does not persist
    region: frankfurt
    maxmemoryPolicy: noeviction
    ipAllowList: [] # reachable only from inside Render
