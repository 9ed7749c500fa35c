"""The pipeline as Dagster assets, with their checks, sensors and schedules."""
