# `dagster dev` in this folder loads ./lineage.yaml, or the file that $LINEAGE_CONFIG names.
load_from:
  - python_module:
      module_name: lineage_assets.definitions
      attribute: defs
      location_name: lineage-assets
