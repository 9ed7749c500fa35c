# Dagster's own settings. `dagster dev` reads them from this folder, or from $DAGSTER_HOME if that is set.
# Without $DAGSTER_HOME, Dagster forgets its runs when it stops; the lineage store is kept either way.
telemetry:
  enabled: false
nux:  # the invitation to sign up that Dagster shows on a first visit
  enabled: false

# Runs may overlap safely, but they share one store, so more at once gains little.
concurrency:
  runs:
    max_concurrent_runs: 4

# The sensors look twice a minute.
retention:
  sensor:
    purge_after_days:
      skipped: 7
