"""Workflow files as Collate's users have them."""

import yaml

SERVER = {
    "sink": {"type": "metadata-rest", "config": {}},
    "workflowConfig": {
        "loggerLevel": "INFO",
        "openMetadataServerConfig": {
            "hostPort": "${UNSET_SERVER}",
            "securityConfig": {"jwtToken": "jwt-s3cr3t"},
        },
    },
}
POSTGRES = {
    "type": "Postgres",
    "hostPort": "127.0.0.1:5433",
    "username": "reader",
    "authType": {"password": "pg-s3cr3t"},
    "database": "shop",
}


def workflow(path, source_type, service="shop", connection=None, general=None, **config):
    kind = (
        "DBT"
        if source_type == "dbt"
        else "DatabaseLineage"
        if "-lineage" in source_type
        else "DatabaseMetadata"
    )
    source = {
        "type": source_type,
        "serviceName": service,
        "sourceConfig": {"config": {"type": kind} | config},
    }
    source |= {"serviceConnection": {"config": connection}} if connection else {}
    document = {"source": source} | SERVER | {"workflowConfig": SERVER["workflowConfig"] | (general or {})}
    path.write_text(yaml.safe_dump(document, sort_keys=False))
    return path
