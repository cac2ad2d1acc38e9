# App Engine's flexible environment, built from the Dockerfile. docs/install.md adds the secrets to a copy of this file.
runtime: custom
env: flex

# The worker runs between requests, so the number of instances must not follow them.
manual_scaling:
  instances: 1

resources:
  cpu: 1
  memory_gb: 2
  disk_size_gb: 20

liveness_check:
  path: /healthz

readiness_check:
  path: /readyz

# The disk is wiped at each restart, so the database is Cloud SQL for PostgreSQL.
beta_settings:
  cloud_sql_instances: PROJECT:REGION:INSTANCE

# Keep this last: the secrets are appended to it.
env_variables:
  STOPGAP_DATA_DIR: /data
